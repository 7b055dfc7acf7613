package serve

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/serve/internal/config"
	"github.com/hindsight/hindsight/internal/host/page"
)

// get asks with pairs of a header and its value, and unpacks nothing.
func get(t testing.TB, link string, headers ...string) (http.Response, string) {
	t.Helper()
	request, _ := http.NewRequest(http.MethodGet, link, nil)
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	response, err := (&http.Client{Transport: &http.Transport{DisableCompression: true, DisableKeepAlives: true}}).Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return *response, string(body)
}

// standInPage has the names of a page, and a file that is not part of it.
func standInPage(t *testing.T) []string {
	dir := t.TempDir()
	for _, name := range append(page.Names(), "notes.txt") {
		data := []byte(strings.Repeat(name, 100))
		switch name {
		case page.ProgramGzip:
			data = page.Gzip([]byte(standInProgram))
		case page.ProgramBrotli:
			data = brotliOf(standInProgram)
		}
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return []string{"--web=127.0.0.1:0", "--web-dir", dir}
}

const standInProgram = "\x00asm, and then enough bytes to be cut in half"

func brotliOf(text string) []byte {
	var packed bytes.Buffer
	packer := brotli.NewWriter(&packed)
	_, _ = io.WriteString(packer, text) // a Buffer cannot fail
	_ = packer.Close()
	return packed.Bytes()
}

func TestADamagedPageIsRefused(t *testing.T) {
	t.Parallel()
	gzipped := page.Gzip([]byte(standInProgram))
	brotlied := brotliOf(standInProgram)
	for _, damage := range []struct {
		name string
		data []byte
	}{
		{"index.html", nil},
		{page.ProgramGzip, gzipped[:len(gzipped)/2]},
		{page.ProgramGzip, gzipped[:len(gzipped)-1]},
		{page.ProgramGzip, page.Gzip(nil)},
		{page.ProgramBrotli, brotlied[:len(brotlied)/2]},
		{page.ProgramBrotli, brotlied[:len(brotlied)-1]},
		{page.ProgramBrotli, brotliOf("another build")},
	} {
		flags := standInPage(t)
		if err := os.WriteFile(filepath.Join(flags[len(flags)-1], damage.name), damage.data, 0o600); err != nil {
			t.Fatal(err)
		}
		status, _, complaint := command(t, "", append(flags, "--check", "--state-dir", shortDir(t))...)
		if status == 0 || !strings.Contains(complaint, damage.name) {
			t.Errorf("%s of %d bytes: status %d, and %q", damage.name, len(damage.data), status, complaint)
		}
	}
}

func TestTheWebAddressServesThePageAndNothingElse(t *testing.T) {
	s := serve(t, append(standInPage(t), "--metrics=127.0.0.1:0")...)
	plain, body := get(t, s.link)
	if !strings.HasPrefix(body, "index.html") || !strings.Contains(plain.Header.Get("Content-Security-Policy"), "default-src 'none'") {
		t.Errorf("the link gives %.20q with %v", body, plain.Header)
	}
	if packed, short := get(t, s.link, "Accept-Encoding", "gzip"); packed.Header.Get("Content-Encoding") != "gzip" || len(short) >= len(body) {
		t.Errorf("%d bytes were sent as %d", len(body), len(short))
	}
	if again, _ := get(t, s.link, "If-None-Match", plain.Header.Get("ETag")); again.StatusCode != http.StatusNotModified {
		t.Errorf("a second visit gets %s", again.Status)
	}
	for _, path := range []string{"notes.txt", "metrics", "health", "debug/pprof/", "%2e%2e/notes.txt"} {
		if response, _ := get(t, s.link+path); response.StatusCode != http.StatusNotFound {
			t.Errorf("%s gives %s", path, response.Status)
		}
	}
}

func TestTheWebAddressLimitsConnections(t *testing.T) {
	s := serve(t, append(standInPage(t), "--max-per-address=1", "--metrics=127.0.0.1:0")...)
	answers := func() (net.Conn, bool) {
		conn, err := net.Dial("tcp", strings.Trim(strings.TrimPrefix(s.link, "http:"), "/"))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { conn.Close() })
		fmt.Fprint(conn, "HEAD / HTTP/1.1\r\nHost: game\r\n\r\n")
		_, err = conn.Read(make([]byte, 1))
		return conn, err == nil
	}
	var last net.Conn
	for i := range connectionsPerBrowser + 1 {
		if conn, answered := answers(); answered != (i < connectionsPerBrowser) {
			t.Fatalf("connection %d was answered: %v", i+1, answered)
		} else if answered {
			last = conn
		}
	}
	_, metrics := get(t, "http://"+s.monitorAddr.String()+"/metrics")
	mustContain(t, metrics, "hindsight_web_connections 7", `hindsight_web_connections_total{result="per_address"} 1`)
	eventually(t, "a warning", func() bool { return strings.Contains(s.logged.String(), "max-per-address") })

	last.Close()
	eventually(t, "a place to be free", func() bool {
		_, answered := answers()
		return answered
	})
}

func TestWebMistakesAreNamed(t *testing.T) {
	for flags, want := range map[string]string{
		"--web=8080": "HOST:PORT", "--web=127.0.0.1:0 --web-dir=nowhere": "build it with hindsight-web",
		"--web-domain=game.test": "together with web", "--acme-directory=http://127.0.0.1/": "an https URL",
	} {
		status, _, complaint := command(t, "", append(strings.Fields(flags), "--check", "--state-dir", shortDir(t))...)
		if status == 0 || !strings.Contains(complaint, want) {
			t.Errorf("%s: status %d, and %q", flags, status, complaint)
		}
	}
}

func TestAGamesOwnSettingNamedWebWins(t *testing.T) {
	set := flag.NewFlagSet("", flag.ContinueOnError)
	sticky := set.Bool("web", false, "")
	settings := config.New("spiders", "", []game.Setting{{Name: "web", Value: set.Lookup("web").Value}})
	if err := settings.Set("web", "true"); err != nil || !*sticky || settings.Web != "" {
		t.Errorf("got %v, %v and %q", err, *sticky, settings.Web)
	}
}

func TestPageLink(t *testing.T) {
	for want, got := range map[string]string{
		"https://game.test/":     pageLink("game.test", &net.TCPAddr{IP: net.IPv6zero, Port: 443}, true),
		"http://192.0.2.1:8080/": pageLink("192.0.2.1:27960", &net.TCPAddr{IP: net.IPv6zero, Port: 8080}, false),
		"http://[::1]/":          pageLink("", &net.TCPAddr{IP: net.IPv6loopback, Port: 80}, false),
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
