// Hindsight-web builds the web page of any game whose client calls window.Main.
package main

import (
	"github.com/hindsight/hindsight/internal/host/cli"
	"github.com/hindsight/hindsight/internal/host/page"
	"github.com/spf13/cobra"
)

func main() {
	var dir string
	command := &cobra.Command{
		Use:     "hindsight-web PACKAGE",
		Long:    "Build a game's client as a web page. The game's server serves it with --web, and on any static host it plays against bots.",
		Example: "  hindsight-web --out dist/web ./cmd/arena",
		Args:    cobra.ExactArgs(1),
		RunE:    func(c *cobra.Command, args []string) error { return page.Build(c.Context(), args[0], dir) },
	}
	command.Flags().StringVar(&dir, "out", "web", "the `folder` for the page")
	cli.Main(command)
}
