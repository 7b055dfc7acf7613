package maps

import (
	"math"

	"github.com/hindsight/hindsight/internal/plumbing/gltf"
	"github.com/hindsight/hindsight/physics"
)

// flaws counts the faults that a scene can have thousands of, so that each kind gets one warning.
type flaws struct {
	noArea, squashed, mirrored, sheared flaw
	files                               map[*gltf.File]bool
	warnings                            []string
}

type flaw struct {
	count int
	first place
}

func (f *flaw) add(count int, at place) {
	if f.count == 0 {
		f.first = at
	}
	f.count += count
}

func (f *flaws) noteFile(file *gltf.File) {
	if !f.files[file] {
		f.files[file] = true
		f.warnings = append(f.warnings, file.Warnings...)
	}
}

// noteTransform reports whether a mesh can be placed by a transform.
func (f *flaws) noteTransform(at *physics.Affine, here place) bool {
	const (
		leastVolumeShare = 1e-18
		squareCosine     = 1e-3
	)
	x, y, z := at.X.Normalize(), at.Y.Normalize(), at.Z.Normalize()
	switch volume := at.Determinant(); {
	case !(math.Abs(volume) > leastVolumeShare):
		f.squashed.add(1, here)
		return false
	case volume < 0:
		f.mirrored.add(1, here)
	case max(math.Abs(x.Dot(y)), math.Abs(y.Dot(z)), math.Abs(z.Dot(x))) > squareCosine:
		f.sheared.add(1, here)
	}
	return true
}

func (f *flaws) report(b *builder) {
	const played = "It plays as it looks; apply its scale in the editor to be rid of this warning"
	for _, kind := range []struct {
		flaw
		text string
	}{
		{f.noArea, "left out a triangle with no area (%d in all)"},
		{f.squashed, "left out a mesh that is scaled to nothing along an axis (%d in all)"},
		{f.mirrored, "this mesh is mirrored (%d in all). " + played},
		{f.sheared, "this mesh is sheared by its parent's scale (%d in all). " + played},
	} {
		if kind.count > 0 {
			b.warn(kind.first, kind.text, kind.count)
		}
	}
	for _, warning := range f.warnings {
		b.warn(place{"scene", 0}, "%s", warning)
	}
}
