package serve

import (
	"testing"

	"github.com/hindsight/hindsight/game"
)

func TestAQueryTellsWhetherAPlayerWouldGetIn(t *testing.T) {
	t.Parallel()
	s := serve(t, append(standInPage(t), "--metrics=127.0.0.1:0")...)
	play(t, s.join, game.ClientConfig{})
	for _, step := range []struct{ line, fields, words string }{
		{"status", `"joinable":true,"draining":false,"needs_password":false`, "\nopen\n"},
		{"set password sesame", `"joinable":true,"draining":false,"needs_password":true`, "with the password"},
		{"set max-players 1", `"joinable":false,"draining":false`, "\nfull\n"},
		{"set max-players 2", `"joinable":true`, "open"},
		{"drain", `"joinable":false,"draining":true`, "draining"},
	} {
		s.admin(step.line)
		_, asJSON, _ := command(t, "", "query", "--json", s.join)
		mustContain(t, asJSON, step.fields)
		_, asText, _ := command(t, "", "query", s.join)
		mustContain(t, asText, step.words)
		_, byHTTP := get(t, "http://"+s.monitorAddr.String()+"/query")
		mustContain(t, byHTTP, step.fields, `"join":"`+s.join+`"`, `"link":"`+s.link+`"`)
	}
}
