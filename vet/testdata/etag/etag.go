package etag

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/tenaz-go/tenaz/golden/catalogo"
	"github.com/tenaz-go/tenaz/runtime"
)

func built(order catalogo.Order, version int) {
	runtime.IfMatch(runtime.ETag(strconv.Itoa(version)))              // want `built from a number`
	runtime.IfMatch(runtime.ETag(fmt.Sprintf(`"%d"`, *order.Versao))) // want `built from a number`
	runtime.IfMatch(`"3"`)                                            // want `built from a number`
	runtime.IfMatch(runtime.ETag(rune(version)))                      // want `built from a number`

	digits := strconv.FormatInt(*order.Versao, 10)
	quoted := strconv.Quote(digits)
	runtime.IfMatch(runtime.ETag(quoted))          // want `built from a number`
	runtime.IfMatch(runtime.ETag(tagFor(version))) // want `built from a number`

	runtime.IfMatch(`"` + runtime.ETag(digits) + `"`) // want `built from a number`
}

func tagFor(version int) string { return `"v` + fmt.Sprint(version) + `"` }

func stripped(got *catalogo.GetOrderResult, response *http.Response) (stored []string) {
	text := string(got.ETag)
	unquoted, _ := strconv.Unquote(text) // want `strips an ETag`
	header := response.Header.Get("ETag")
	runtime.IfMatch(runtime.ETag(strings.Trim(header, `"`))) // want `strips an ETag`
	runtime.IfMatch(got.ETag[1 : len(got.ETag)-1])           // want `strips an ETag`
	return []string{
		unquoted,
		strings.Trim(text, `"`),                                // want `strips an ETag`
		strings.ReplaceAll(text, "\"", ""),                     // want `strips an ETag`
		strings.TrimPrefix(text, "W/"),                         // want `strips an ETag`
		strings.Trim(got.Header.Get("etag"), `"`),              // want `strips an ETag`
		strings.TrimSuffix(strings.TrimPrefix(text, `"`), `"`), // want `strips an ETag`
	}
}

func sound(got *catalogo.GetOrderResult, stored, title string, byID map[string]string, id int) string {
	runtime.IfMatch(got.ETag)
	runtime.IfMatch(runtime.ETag(stored))
	runtime.IfMatch(runtime.ETag(strings.TrimSpace(stored)))
	runtime.IfMatch(runtime.ETag(byID[strconv.Itoa(id)]))

	text := strconv.Itoa(id)
	fmt.Println(text, got.ETag)
	text = stored
	runtime.IfMatch(runtime.ETag(text))

	//tenaz:ignore this server's tags are digests
	digest := strings.Trim(string(got.ETag), `"`)
	return digest + strings.Trim(title, `"`)
}
