package safety_test

import (
	"testing"

	"github.com/tenaz-go/tenaz/generator/decide/internal/decidetest"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

func TestPreconditionsAdmitWhatTheDocumentShows(t *testing.T) {
	ifMatch := func(more string) string {
		return "parameters: [" + decidetest.Header("if-match", more) + "], " + decidetest.NoContent
	}
	for members, want := range map[string]descriptor.Match{
		ifMatch("schema: {type: string}"):                                       {},
		ifMatch(`required: true, schema: {type: string, example: 'W/"2"'}`):     {Required: true, Weak: true},
		ifMatch(`example: '17', schema: {type: string}`):                        {Unquoted: true},
		ifMatch(`schema: {type: string, format: guid}`):                         {Unquoted: true},
		ifMatch(`examples: {any: {value: '*'}}, schema: {type: string}`):        {Star: true},
		"responses: {'204': {description: d}, '428': {description: d}}":         {Required: true},
		"x-tenaz-if-match: {accept: any}, " + decidetest.NoContent:              {Weak: true, Unquoted: true, Star: true, List: true},
		"x-tenaz-if-match: {accept: exact}, " + ifMatch("schema: {example: x}"): {},
	} {
		if op, _ := decidetest.BuildOne(t, "put", members); op.IfMatch == nil || *op.IfMatch != want || op.Params != nil {
			t.Errorf("%s: got %+v, want %+v", members, op.IfMatch, want)
		}
	}
}

func TestAWeakTagPassesWhereAReadIsShownToGiveOne(t *testing.T) {
	api, _, err := decidetest.Build(t, `paths: {/a: {get: {responses: {'200': {headers: {ETag: {example: 'W/"1"', schema: {}}}}}}, `+
		"put: {parameters: ["+decidetest.Header("If-Match", "schema: {}")+"], "+decidetest.NoContent+"}}}")
	if err != nil || *api.Operations[1].IfMatch != (descriptor.Match{Weak: true}) {
		t.Errorf("got %+v, %v", api.Operations[1].IfMatch, err)
	}
}

func TestIfMatchSwitchedOffIsAnOrdinaryParameter(t *testing.T) {
	op, _ := decidetest.BuildOne(t, "put", "x-tenaz-if-match: false, parameters: ["+decidetest.Header("If-Match", "schema: {}")+"], "+decidetest.NoContent)
	if op.IfMatch != nil || len(op.Params) != 1 || op.Params[0].Name != "IfMatch" || op.Params[0].Type.String() != "*string" {
		t.Errorf("got %+v and %+v", op.IfMatch, op.Params)
	}
}
