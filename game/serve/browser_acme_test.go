//go:build browser

package serve

import (
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

func freePort(t *testing.T) int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

// background runs a program until it is stopped or the test ends.
func background(t testing.TB, env []string, name string, args ...string) (output *syncBuffer, stop func()) {
	output = &syncBuffer{}
	command := exec.Command(name, args...)
	command.Env = append(os.Environ(), env...)
	command.Stdout = output
	command.Stderr = output
	command.WaitDelay = time.Second
	must(t, command.Start())
	stop = sync.OnceFunc(func() {
		_ = command.Process.Signal(syscall.SIGTERM)
		_ = command.Wait()
	})
	t.Cleanup(func() {
		stop()
		if t.Failed() {
			t.Logf("%s:\n%s", name, output)
		}
	})
	return output, stop
}

func TestBrowserJoinsByACertificateFromPebble(t *testing.T) {
	dir := shortDir(t)
	arenaServer := program(t, projectRoot+"cmd/arena-server")
	pageDir := pageOf(t, arenaClient)
	write := func(name string, data []byte) string {
		must(t, os.WriteFile(filepath.Join(dir, name), data, 0o600))
		return filepath.Join(dir, name)
	}
	// The authority's own https uses httptest's certificate for loopback.
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	must(t, err)
	certFile := write("cert.pem", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}))
	keyFile := write("key.pem", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}))

	loopback := func() string { return fmt.Sprint("127.0.0.1:", freePort(t)) }
	dns := loopback()
	dnsManagement := loopback()
	authority := loopback()
	management := loopback()
	webPort := freePort(t)
	background(t, nil, "pebble-challtestsrv", "-dns01", dns, "-management", dnsManagement, "-http01=", "-https01=", "-tlsalpn01=", "-defaultIPv6=")
	_, stopAuthority := background(t, []string{"PEBBLE_VA_NOSLEEP=1", "PEBBLE_WFE_NONCEREJECT=0"}, "pebble", "-dnsserver", dns, "-config",
		write("pebble.json", fmt.Appendf(nil, `{"pebble": {"listenAddress": %q, "managementListenAddress": %q, "certificate": %q, "privateKey": %q,
			"httpPort": %d, "tlsPort": %[5]d}}`, authority, management, certFile, keyFile, webPort)))
	for _, address := range []string{dns, authority, management} {
		patiently(t, "pebble to listen", func() bool {
			conn, err := net.Dial("tcp", address)
			return err == nil && conn.Close() == nil
		})
	}
	response, err := lender.Client().Get("https://" + management + "/roots/0")
	must(t, err)
	defer response.Body.Close()
	root, err := io.ReadAll(response.Body)
	must(t, err)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(root)

	web := fmt.Sprint("127.0.0.1:", webPort)
	link := fmt.Sprintf("https://game.test:%d/", webPort)
	start := func() (chain []*x509.Certificate, stop func()) {
		output, stop := background(t, []string{"SSL_CERT_FILE=" + certFile}, arenaServer, "--listen=127.0.0.1:0", "--state-dir", dir,
			"--web", web, "--web-dir", pageDir, "--web-domain=game.test", "--acme-directory=https://"+authority+"/dir")
		patiently(t, "the certificate", func() bool { return strings.Contains(output.String(), " certificate") })
		mustContain(t, output.String(), link+"\n", "has its certificate")
		conn, err := tls.Dial("tcp", web, &tls.Config{ServerName: "game.test", RootCAs: roots})
		must(t, err)
		defer conn.Close()
		return conn.ConnectionState().PeerCertificates, stop
	}
	first, stop := start()
	stop()
	stopAuthority()
	again, _ := start()
	if !first[0].Equal(again[0]) {
		t.Error("a restart did not keep the certificate")
	}

	issuer := sha256.Sum256(again[1].RawSubjectPublicKeyInfo)
	b := openTab(t, 96, 54, chromedp.Flag("ignore-certificate-errors-spki-list", base64.StdEncoding.EncodeToString(issuer[:])))
	b.visit(link)
	b.plays()
	b.mustBeOnItsTransport()
}
