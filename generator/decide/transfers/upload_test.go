package transfers_test

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tenaz-go/tenaz/generator/decide/internal/decidetest"
	"github.com/tenaz-go/tenaz/generator/problem"
)

func receiptsDocument() string {
	_, text, _ := strings.Cut(string(decidetest.Must(os.ReadFile("../../../golden/fixtures/receipts/openapi.yaml"))), "\nsecurity:")
	return "security:" + text
}

func TestUploadWithReceiptsThatCannotWorkIsAnErrorWithItsPlace(t *testing.T) {
	const address = "{$request.body#/address: $response.body#/address}"
	text := receiptsDocument()
	for _, test := range []struct{ old, replacement, pointer, message string }{
		{"content: $request.body#/data, ", "", "part", "whole body"},
		{"content: $request.body#/data", "content: $request.body#/file", "part/content", "no file"},
		{"range: $request.header.Content-Range", "content: $request.body#/data", "part/content", "multipart"},
		{", receipt: $response.body#/tag", "", "complete/parts", "part needs receipt"},
		{"receipt: $response.body#/tag", "receipt: $response.body#/id", "part/receipt", "no property"},
		{"receipt: $response.body#/tag", "receipt: $response.body", "complete/parts", "another kind"},
		{"parts: $request.body#/tags", "", "complete", "needs parts"},
		{"parts: $request.body#/tags", "", "part", "needs index"},
		{"parts: $request.body#/tags", "parts: $request.body#/md5", "complete/parts", "no array"},
		{"algorithm: md5}", "algorithm: md4}", "complete/digest/algorithm", "one of"},
		{"algorithm: md5}", "algorithm: md5, form: 'md5={sum}'}", "complete/digest/form", "{hex} or {base64}"},
		{"at: $request.body#/md5, ", "", "complete/digest", "needs at"},
		{"once: true", "sha256: $request.body#/md5", "complete/digest", "in place of sha256"},
		{"equals: done", "equals: dnoe", "complete/published/equals", "not among"},
		{"part-size: 1000", "part-size: $response.body#/part_size", "max-parts", "a number"},
		{"part-size: 1000\n        part-count", "part-size: $response.body#/part_size\n        part-count", "part-count", "a number"},
		{"part-offset: /offset", "part-offset: /start", "status/part-offset", "no property"},
		{"part-offset: /offset", "part-offset: /offset\n          part-index: /offset", "status/part-offset", "in place of"},
		{"part-receipt: ''", "part-receipt: /tag", "status/part-receipt", "another kind"},
		{"[{status: 202}]", "[{status: 201}, {status: 202}]", "complete/pending", "no upload could end"},
		{"[{status: 202}]", "[{status: 20}]", "complete/pending/0/status", "cannot be 20"},
		{"size: $response.body#/length", "size: $response.body#/size", "complete/result/size", "no property"},
		{"url: $response.body#/href", "", "part", "in place of operation"},
		{"url: $response.body#/href", "url: $response.body#/link", "part/url", "no property"},
		{"url: /href", "", "part/urls", "holds no URLs"},
		{"url: /href", "url: /href\n          offset: $request.query.at", "part/offset", "only in headers"},
		{"url: /href", "url: /href\n          content: $request.body#/data", "part/content", "whole body"},
		{"part-index: /number", "", "complete/parts", "requires /number"},
		{"part-receipt: /etag", "", "complete", "needs part-receipt"},
		{"carry: *address\n", "\n", "complete", "requires $request.body#/address"},
		{address, "{$request.body#/address: $response.body#/place}", "part/carry/$request.body#~1address", "no property"},
		{address, "{$request.body#/place: $response.body#/address}", "part/carry/$request.body#~1place", "no property"},
		{address, "{$request.body#/address: $response.body#/urls/0}", "part/carry/$request.body#~1address", "signed URL must not"},
		{"upload-id: $response.body#/id\n        part: {urls", "upload-id: $response.body#/url\n        part: {urls", "upload-id", "signed URL must not"},
	} {
		_, _, err := decidetest.Build(t, strings.Replace(text, test.old, test.replacement, 1))
		problems, _ := errors.AsType[problem.List](err)
		if !slices.ContainsFunc(problems, func(p problem.Problem) bool {
			return p.Place.Line > 0 && strings.HasSuffix(p.Place.Pointer, "/x-tenaz-upload/"+test.pointer) && strings.Contains(p.Message, test.message)
		}) {
			t.Errorf("%q for %q: got %v, want %q at %s", test.replacement, test.old, err, test.message, test.pointer)
		}
	}
}

// explain prints these, and diff compares them.
func TestBindingListsTheFieldsOfAnUploadWithReceipts(t *testing.T) {
	api, warnings, err := decidetest.Build(t, receiptsDocument())
	if err != nil || len(warnings) > 0 {
		t.Fatal(err, warnings)
	}
	var got []string
	for _, op := range api.Operations {
		for name, value := range op.Upload.Binding() {
			got = append(got, name+" "+value)
		}
	}
	for _, want := range []string{
		"part.content $request.body#/data", "part.digest.form sha={base64}", "part.url /href", "status.part-receipt ",
		"complete.pending.0.status 202", "complete.once true", "abort.carry.$request.body#/address $response.body#/address",
	} {
		if !slices.Contains(got, want) {
			t.Errorf("no %q in %q", want, got)
		}
	}
}
