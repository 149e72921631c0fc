// This program is compiled with a client's models and a map typesByName. It
// decodes each value on its input into the named type, and encodes it again.
package main

import (
	"encoding/json"
	"os"
	"reflect"

	jsonv2 "github.com/go-json-experiment/json"
)

func main() {
	input, output := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for input.More() {
		var trial struct {
			Type  string
			Value json.RawMessage
		}
		if err := input.Decode(&trial); err != nil {
			panic(err)
		}
		value := reflect.New(reflect.TypeOf(typesByName[trial.Type]).Elem()).Interface()
		result := map[string]any{}
		if err := json.Unmarshal(trial.Value, value); err != nil {
			result["Error"] = err.Error()
		} else if encoded, err := jsonv2.Marshal(value); err != nil {
			result["Error"] = err.Error()
		} else {
			result["Value"] = json.RawMessage(encoded)
		}
		if err := output.Encode(result); err != nil {
			panic(err)
		}
	}
}
