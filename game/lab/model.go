package lab

import (
	"io"
	"os"
	"path/filepath"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/model"
	"github.com/spf13/cobra"
)

type modelReport struct {
	Clips     []clipReport  `json:"clips"`
	Joints    []jointReport `json:"joints"`
	Materials []string      `json:"materials"`
	Triangles int           `json:"triangles"`
	// Limbs are those of the file or, if it has none, those that would be fitted.
	Limbs  []string `json:"limbs"`
	Fitted bool     `json:"fitted"`
}

type clipReport struct {
	Name    string  `json:"name"`
	Seconds float64 `json:"seconds"`
}

type jointReport struct {
	Node     int        `json:"node"`
	Name     string     `json:"name"`
	Position [3]float64 `json:"position"`
}

func modelCommand() *cobra.Command {
	var out output
	var clip int
	var seconds float64
	command := &cobra.Command{
		Use:     "model FILE",
		Short:   "Read a .glb or .gltf, and list its clips, limbs and joints",
		Long:    "Read a .glb or .gltf, and list its clips, limbs and joints. Joints are in the file's own axes and units.",
		Example: "  netlab model soldier.glb\n  netlab model soldier.glb --clip 2 --time 0.25 --json",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			validTime := seconds >= 0 // and so not NaN
			if !validTime || clip < -1 {
				return usage("--clip is %d and --time is %g: use 0 or more for each", clip, seconds)
			}

			files := os.DirFS(filepath.Dir(args[0]))
			name := filepath.Base(args[0])
			m, err := model.Open(files, name, model.Config{Scale: 1})
			fitted := err == nil && m.Reach() == 0
			if fitted {
				m, err = model.Open(files, name, model.Config{Scale: 1, Fit: true})
			}
			if err != nil {
				return err
			}

			clips := m.Clips()
			if clip >= len(clips) {
				return usage("--clip is %d, but the file has %d clips, which count from 0", clip, len(clips))
			}
			figure := model.Figure{Model: m}
			if clip >= 0 {
				figure.Animation.Body[0] = components.Play{Clip: uint8(clip + 1), FromSeconds: min(seconds, clips[clip].Seconds)}
			}
			return out.print(command, describeModel(&figure, fitted))
		},
	}
	command.Flags().IntVar(&clip, "clip", -1, "the `index` of the clip to pose it in, or -1 for the rest pose")
	command.Flags().Float64Var(&seconds, "time", 0, "how many `seconds` into the clip")
	out.flags(command)
	return command
}

func describeModel(f *model.Figure, fitted bool) *modelReport {
	r := &modelReport{Clips: []clipReport{}, Joints: []jointReport{}, Materials: []string{}, Limbs: []string{}, Fitted: fitted}
	for _, clip := range f.Model.Clips() {
		r.Clips = append(r.Clips, clipReport(clip))
	}
	for i, joint := range f.Model.Joints() {
		if joint.Rigged {
			at, _, _ := f.Joint(uint16(i))
			inFileAxes := [3]float64{at.Y, at.Z, at.X}
			r.Joints = append(r.Joints, jointReport{Node: joint.Node, Name: joint.Name, Position: inFileAxes})
		}
	}
	for _, mesh := range f.Model.Meshes() {
		r.Materials = append(r.Materials, mesh.Material.Name)
		r.Triangles += len(mesh.Indices) / 3
	}
	for _, limb := range f.Limbs(nil) {
		r.Limbs = append(r.Limbs, limb.Name)
	}
	return r
}

func (r *modelReport) text(out io.Writer) {
	t := table{layout: "lll"}
	t.add("triangles\t%d\t", r.Triangles)
	for _, name := range r.Materials {
		t.add("material\t%s\t", printable(name))
	}
	for i, clip := range r.Clips {
		t.add("clip %d\t%s\t%.3f s", i, printable(clip.Name), clip.Seconds)
	}

	source := "from the file"
	if r.Fitted {
		source = "fitted"
	}
	for _, name := range r.Limbs {
		t.add("limb\t%s\t%s", printable(name), source)
	}
	for _, joint := range r.Joints {
		t.add("joint %d\t%s\t%9.4f", joint.Node, printable(joint.Name), joint.Position)
	}
	t.write(out)
}
