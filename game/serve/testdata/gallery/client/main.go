// The gallery's client.
package main

import (
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/serve/testdata/gallery"
	"github.com/hindsight/hindsight/game/window"
	"github.com/hindsight/hindsight/render"
)

type scene = window.Scene[gallery.Input]

func main() {
	window.Main(gallery.New(nil), window.View[gallery.Input]{
		Actions: window.MoveActions(),
		Input:   func(s *scene) gallery.Input { return gallery.Input{Aim: s.Look, Walk: s.Down("back")} },
		Draw: func(s *scene, f *render.Frame) {
			for e := range game.Each[gallery.Target](s) {
				if pose, shown := s.Pose(e); shown {
					f.Sphere(pose.Origin, 16, render.Style{})
				}
			}
		},
	})
}
