package golden_test

import (
	"os/exec"
	"strings"
	"testing"
)

func TestGoDocOfAClientIsItsReference(t *testing.T) {
	for subject, wanted := range map[string][]string{
		"./catalogo": {
			`client, err := catalogo.New("", catalogo.WithBearerAuth(token))`, "result, err := client.List",
			"https://catalogo.example/v1", "WithBearerAuthFunc", "Products, orders, bulk ingestion",
		},
		"./catalogo Client.ListProducts": {"Client.ListProductsAll", "Error codes: Code"},
		"./artifacts Client.ReadBlob":    {"Client.ReadBlobResumable", "Client.ReadBlobVerified"},
	} {
		doc, err := exec.Command("go", append([]string{"doc"}, strings.Fields(subject)...)...).CombinedOutput()
		for _, text := range wanted {
			if err != nil || !strings.Contains(strings.Join(strings.Fields(string(doc)), " "), text) {
				t.Errorf("go doc %s lacks %q: %v\n%s", subject, text, err, doc)
			}
		}
	}
}
