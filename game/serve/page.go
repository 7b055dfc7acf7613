package serve

import (
	"cmp"
	"crypto/tls"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/game/serve/internal/config"
	"github.com/hindsight/hindsight/game/serve/internal/site"
	"github.com/hindsight/hindsight/netsync/transport/quic"
)

const (
	// A browser opens up to six connections for a page, and one more for the fallback.
	connectionsPerBrowser = 7
	// defaultBrowsersPerAddress applies when max-per-address is not set.
	defaultBrowsersPerAddress = 32
)

// browserConfig returns nil if no page is served.
func browserConfig(settings *config.Config) *quic.BrowserConfig {
	if settings.Web == "" {
		return nil
	}
	browsers := settings.Browsers
	_, port, _ := net.SplitHostPort(settings.Advertise)
	if number, err := strconv.ParseUint(port, 10, 16); err == nil {
		browsers.Port = uint16(number)
	}
	return &browsers
}

// readPage looks beside the program by default, which is where the archives have the page.
func readPage(settings *config.Config) (site.Page, error) {
	dir := settings.WebDir
	if dir == "" {
		program, _ := os.Executable() // without it, the working folder
		dir = filepath.Join(filepath.Dir(program), "web")
	}
	page, err := site.ReadPage(dir)
	if err != nil {
		return nil, settings.BlameLine("web-dir", err)
	}
	return page, nil
}

// openPage serves the page, and sets the link to it.
func (h *host) openPage(limits quic.ListenConfig) (err error) {
	settings := h.settings
	if settings.Web == "" {
		return nil
	}

	c := site.Config{
		Address:        settings.Web,
		Join:           h.listener.BrowserHandler(),
		Log:            h.log,
		MaxConnections: connectionsPerBrowser * limits.MaxConnections,
		MaxPerAddress:  connectionsPerBrowser * cmp.Or(limits.MaxPerAddress, defaultBrowsersPerAddress),
	}
	c.Page, err = readPage(settings)
	if err != nil {
		return err
	}
	c.TLS, err = pageTLS(settings)
	if err != nil {
		return err
	}

	s, err := site.Open(c)
	if err != nil {
		return settings.BlameLine("web", err)
	}
	h.site = s
	h.closers = append(h.closers, s.Close)
	h.link = pageLink(cmp.Or(settings.WebDomain, settings.Advertise), s.Addr, c.TLS != nil)
	h.log.Info("serving the page", "link", h.link)

	switch {
	case settings.WebDomain != "":
		go h.obtainCertificate(c.TLS, settings.WebDomain)
	case c.TLS == nil && !s.Addr.IP.IsLoopback():
		h.log.Warn("the link is plain http, so browsers play over TCP and send passwords unencrypted: set web-domain for https")
	}
	return nil
}

func (h *host) obtainCertificate(config *tls.Config, domain string) {
	if err := site.Obtain(config, domain); err != nil {
		h.log.Error("the page has no certificate: the domain must lead to this machine, and its TCP port 443 to the web address",
			"domain", domain, "error", err)
		return
	}
	h.log.Info("the page has its certificate", "domain", domain)
}

// pageTLS returns nil for plain http.
func pageTLS(settings *config.Config) (*tls.Config, error) {
	switch {
	case settings.WebDomain != "":
		return site.ACME(settings.WebDomain, settings.ACMEDirectory, filepath.Join(settings.StateDir, "acme")), nil
	case settings.Certificate != "":
		certificate, err := tls.LoadX509KeyPair(settings.Certificate, settings.CertificateKey)
		return &tls.Config{Certificates: []tls.Certificate{certificate}}, err
	}
	return nil, nil
}

func pageLink(advertise string, bound *net.TCPAddr, secure bool) string {
	host, _ := publicHost(advertise, bound.IP)
	scheme := "http://"
	usualPort := ":80"
	if secure {
		scheme = "https://"
		usualPort = ":443"
	}
	return scheme + strings.TrimSuffix(net.JoinHostPort(host, strconv.Itoa(bound.Port)), usualPort) + "/"
}
