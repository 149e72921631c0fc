package driver

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"driver/line"

	"github.com/tenaz-go/tenaz/runtime"
)

var (
	uuid  = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	hello = []line.Message{line.MessageFromTextMessage(line.TextMessage{Text: "hello"})}
)

// From https://developers.line.biz/en/docs/messaging-api/retrying-api-request/.
var lineAPI = vendor{
	keyHeader: "X-Line-Retry-Key", tokenHeader: "Authorization", lifetime: 24 * time.Hour,
	unauthorized: answer{status: 401, body: `{"message":"Authentication failed"}`},
	check: func(r request) answer {
		if r.key != "" && (r.path != "/v2/bot/message/push" || !uuid.MatchString(r.key)) {
			return answer{status: 400, body: `{"message":"Bad retry key"}`}
		}
		return answer{}
	},
	made: func(n int) answer {
		return answer{status: 200, body: fmt.Sprintf(`{"sentMessages":[{"id":"%d"}]}`, n)}
	},
	known: func(first entry, _ request) answer {
		body := strings.Replace(first.answer.body, "{", `{"message":"The retry key is already accepted",`, 1)
		return answer{409, body, map[string]string{"x-line-accepted-request-id": "first"}}
	},
	write: func(s *server, _ int64, opts ...runtime.CallOption) (string, error) {
		pushed, err := lineClient(s).PushMessage(s.t.Context(), &line.PushMessageParams{Body: line.PushMessageRequest{To: "U1", Messages: hello}}, opts...)
		// LINE has no replay: the receipt comes in the 409.
		if e, ok := errors.AsType[*runtime.Error](err); ok && e.Outcome == runtime.Applied {
			if body, ok := e.Body.(*line.ErrorResponse); ok {
				return body.SentMessages[0].ID, nil
			}
		}
		if err != nil {
			return "", err
		}
		return pushed.Body.SentMessages[0].ID, nil
	},
}

func lineClient(s *server) *line.Client {
	return must(line.New(address, s.with(line.WithBearerFunc(s.token))...))
}

func TestLINE(t *testing.T) {
	testKeys(t, lineAPI, 409)

	broken := answer{status: 500, body: `{"message":"Internal server error"}`}
	scenario(t, "500 repeats", lineAPI, []turn{{refused: broken}}, func(t *testing.T, s *server) {
		s.makes()
		s.saw(1, 500, 200)
	})

	conflict := answer{status: 409, body: `{"message":"Conflict"}`}
	scenario(t, "409 without the accepted id", lineAPI, []turn{{refused: conflict}}, func(t *testing.T, s *server) {
		s.fails(runtime.Rejected)
		s.saw(0, 409)
	})

	spent := answer{status: 429, body: `{"message":"You have reached your monthly limit."}`}
	scenario(t, "monthly limit", lineAPI, []turn{{refused: spent}}, func(t *testing.T, s *server) {
		s.fails(runtime.Rejected)
		s.saw(0, 429)
	})

	for name, first := range map[string]turn{"lost response": lost, "500": {fails: broken}} {
		scenario(t, "reply has no key, and no repeat after a "+name, lineAPI, []turn{first}, func(t *testing.T, s *server) {
			_, err := lineClient(s).ReplyMessage(t.Context(), &line.ReplyMessageParams{Body: line.ReplyMessageRequest{ReplyToken: "r", Messages: hello}})
			if !errors.Is(err, runtime.ErrUnsettled) {
				t.Errorf("got %v, want ErrUnsettled", err)
			}
			s.saw(1, first.fails.status)
		})
	}
}
