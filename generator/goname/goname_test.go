package goname_test

import (
	"go/token"
	"testing"

	"github.com/tenaz-go/tenaz/generator/goname"
)

func TestNamesFollowGoStyle(t *testing.T) {
	for text, want := range map[string][2]string{
		"getOrderById":      {"GetOrderByID", "getOrderByID"},
		"repos/list-urls":   {"ReposListURLs", "reposListURLs"},
		"VERSAO_DIVERGENTE": {"VersaoDivergente", "versaoDivergente"},
		"HTTPHost":          {"HTTPHost", "httpHost"},
		"userIDs":           {"UserIDs", "userIDs"},
		"ids":               {"IDs", "ids"},
		"apiKey":            {"APIKey", "apiKey"},
		"ETag":              {"ETag", "etag"},
		"3ds":               {"N3ds", "n3ds"},
		"-1":                {"Minus1", "minus1"},
		"<=":                {"LessEqual", "lessEqual"},
		"日付":                {"X日付", "x日付"},
		"заказ_id":          {"ЗаказID", "заказID"},
	} {
		if got := [2]string{goname.Exported(text), goname.Local(text)}; got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestALoserDisplacesNoBystander(t *testing.T) {
	for _, sources := range [][]string{{"a_b", "AB", "AB2"}, {"AB2", "AB", "a_b"}} {
		var scope goname.Scope
		names := map[string]*string{}
		for _, source := range sources {
			names[source] = new("")
			scope.Add(goname.Claim{Name: names[source], Want: goname.Type(source), Source: source})
		}
		scope.Settle()
		if got := *names["AB"] + " " + *names["AB2"] + " " + *names["a_b"]; got != "AB AB2 AB3" {
			t.Errorf("%v gives %s", sources, got)
		}
	}
}

func FuzzAnyTextGivesAnIdentifier(f *testing.F) {
	for _, text := range []string{"", "_", "٣", "ß", "ǅ", "नाम", "💥", "\xff", "+1", "a\u0301"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{goname.Exported(text), goname.Type(text), goname.Export(goname.Spelled(text))} {
			if !token.IsIdentifier(name) || !token.IsExported(name) {
				t.Errorf("%q gives %q", text, name)
			}
		}
	})
}
