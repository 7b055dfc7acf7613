package config

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/game"
	"golang.org/x/crypto/acme"
)

var domainName = regexp.MustCompile(`^([a-z0-9-]{1,63}\.)+[a-z][a-z0-9-]{0,62}$`)

// addWeb adds the page's settings. They came after the first release, so each gives way to a game's own of its name.
func (c *Config) addWeb(games []game.Setting) {
	add := func(value *string, key, initial, help, allowed string, holds func() bool) {
		*value = initial
		if !slices.ContainsFunc(games, func(s game.Setting) bool { return s.Name == key }) {
			c.Flags.StringVar(value, key, initial, help)
			c.rules = append(c.rules, rule{key, allowed, holds})
		}
	}

	add(&c.Web, "web", "", "a public TCP `address` for the page that browsers join from (default: off)",
		`HOST:PORT or :PORT, or "" for none`, func() bool { return c.Web == "" || isAddress(c.Web) })
	add(&c.WebDir, "web-dir", "", "the `folder` of the built page (default: web, beside this program)",
		"a folder", func() bool { return true })
	add(&c.WebDomain, "web-domain", "",
		"get a certificate for this `name` by ACME, accepting the authority's terms, and serve the page by https",
		"a name in lower case, such as play.example.org, together with web", func() bool {
			return c.WebDomain == "" || (c.Web != "" && domainName.MatchString(c.WebDomain))
		})
	add(&c.ACMEDirectory, "acme-directory", acme.LetsEncryptURL, "the `URL` of the authority for web-domain",
		"an https URL", func() bool { return strings.HasPrefix(c.ACMEDirectory, "https://") })
}
