//go:build unix

package realapis

import "testing"

func TestOpenAIClientStreamsTypedEvents(t *testing.T) {
	generate(t, "openai", corpusDocument(t, "openai"), "--include", "createChatCompletion", "--include", "createResponse").run()
}
