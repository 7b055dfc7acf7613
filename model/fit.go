package model

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/physics"
)

const (
	// A part of the mesh that spans less than this share of the whole joins its parent's.
	leastPartShare = 0.05
	// mostFitTriangles are looked at, spread evenly over a mesh that has more.
	mostFitTriangles = 20_000
	// This share of a part's points may lie beyond each face of its box, and this share outside its capsule: the
	// silhouette is then as often inside the shape as outside.
	boxOutliers, capsuleOutliers = 0.05, 0.45
)

// surfacePoints are where on each triangle the mesh is looked at, as shares of its corners.
var surfacePoints = [...][3]float64{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0.5, 0.5, 0}, {0, 0.5, 0.5}, {0.5, 0, 0.5}, {0.34, 0.33, 0.33}}

func (b *builder) fitLimbs() error {
	parts := b.parts()
	whole := span(slices.Concat(parts...))
	const growth = 1.25
	least := float64(whole * leastPartShare)
	for b.joinSmallParts(parts, least) > MaxLimbs-len(b.limbs) && least <= whole {
		least = float64(least * growth)
	}

	for index, points := range parts {
		if len(points) > 0 && len(b.joints[index].limbs) == 0 && b.rest[index].determinant() != 0 {
			shape, frame := fit(points, b.rest[index])
			if err := b.addLimb(b.joints[index].Name, index, shape, frame); err != nil {
				return err
			}
		}
	}
	return nil
}

func span(points []physics.Vec3) float64 {
	bounds := boundsOf(points)
	return bounds.Max.Dist(bounds.Min)
}

// parts lists, for each joint, the points of the surface at rest that it moves more than any other does.
func (b *builder) parts() [][]physics.Vec3 {
	parts := make([][]physics.Vec3, len(b.joints))
	bones := (&Figure{Model: b.Model}).Bones(nil)
	triangles := 0
	fixed := slices.IndexFunc(b.joints, func(j joint) bool { return j.parent == none && !j.moves() })
	for _, mesh := range b.meshes {
		triangles += len(mesh.Indices) / 3
	}

	for _, mesh := range b.meshes {
		for first := 0; first < len(mesh.Indices); first += 3 * (1 + triangles/mostFitTriangles) {
			for _, shares := range surfacePoints {
				var point physics.Vec3
				var pull [MaxBones]float64
				strongest := uint16(0)
				for corner, share := range shares {
					v := &mesh.Vertices[mesh.Indices[first+corner]]
					point = point.AddScaled(v.Skin(bones), share)
					for n, bone := range v.Bones {
						pull[bone] += float64(float64(v.Weights[n]) * share)
						if pull[bone] > pull[strongest] {
							strongest = bone
						}
					}
				}

				owner := b.bones[strongest].joint
				if owner == none { // what never moves goes on a joint that never does
					owner = fixed
				}
				parts[owner] = append(parts[owner], point)
			}
		}
	}
	return parts
}

// joinSmallParts returns how many are left to fit.
func (b *builder) joinSmallParts(parts [][]physics.Vec3, least float64) (left int) {
	for index := len(parts) - 1; index >= 0; index-- {
		switch j := &b.joints[index]; {
		case len(parts[index]) == 0 || len(j.limbs) > 0:
		case span(parts[index]) > least:
			left++
		case j.parent != none:
			parts[j.parent] = append(parts[j.parent], parts[index]...)
			fallthrough
		default:
			parts[index] = nil
		}
	}
	return left
}

// fit returns the smallest of a box and a capsule, along the points' own axes or the joint's.
func fit(points []physics.Vec3, joint Matrix) (best physics.Shape, at Matrix) {
	joint.orthonormalize()
	leastVolume := math.Inf(1)
	const thinnestParts = 100 // no limb is thinner than one of this many parts of its span
	thinnest := float64(span(points) / thinnestParts)
	for _, frame := range [...]Matrix{principalAxes(points), joint} {
		var ends [2][3]float64
		for i, axis := range [...]physics.Vec3{frame.X, frame.Y, frame.Z} {
			heights := sorted(points, axis.Dot)
			ends[0][i], ends[1][i] = quantile(heights, boxOutliers), quantile(heights, 1-boxOutliers)
			ends[1][i] = max(ends[1][i], ends[0][i]+thinnest)
		}
		box := physics.Box{Min: vector(ends[0][:]), Max: vector(ends[1][:])}
		half := box.Max.Sub(box.Center())
		frame.Origin = frame.vector(box.Center())
		if volume := 8 * half.X * half.Y * half.Z; volume < leastVolume {
			best = shapeIn(physics.ShapeOrientedBox, half)
			at = frame
			leastVolume = volume
		}

		capsule := shapeIn(physics.ShapeCapsule, half)
		line := physics.Capsule(capsule.A, capsule.B, 0)
		distances := sorted(points, func(p physics.Vec3) float64 {
			return line.Distance(physics.Vec3{}, physics.Angles{}, frame.toLocal(p.Sub(frame.Origin)))
		})
		capsule.Radius = max(thinnest, quantile(distances, 1-capsuleOutliers))
		r := capsule.Radius
		if volume := math.Pi * r * r * (capsule.A.Dist(capsule.B) + float64(r*4)/3); volume < leastVolume {
			best = capsule
			at = frame
			leastVolume = volume
		}
	}
	return best, at
}

func sorted(points []physics.Vec3, measure func(physics.Vec3) float64) []float64 {
	values := make([]float64, len(points))
	for i, p := range points {
		values[i] = measure(p)
	}
	slices.Sort(values)
	return values
}

func quantile(sorted []float64, share float64) float64 {
	return sorted[int(math.Round(share*float64(len(sorted)-1)))]
}

// principalAxes finds the directions in which points spread the most, by power iteration.
func principalAxes(points []physics.Vec3) Matrix {
	const iterations = 64
	var mean physics.Vec3
	for _, p := range points {
		mean = mean.AddScaled(p, 1/float64(len(points)))
	}

	var spread Matrix
	for _, p := range points {
		d := p.Sub(mean)
		spread.X = spread.X.AddScaled(d, d.X)
		spread.Y = spread.Y.AddScaled(d, d.Y)
		spread.Z = spread.Z.AddScaled(d, d.Z)
	}

	axes := placement(physics.Vec3{}, physics.Angles{Pitch: 31, Yaw: 47, Roll: 13}) // along nothing that an artist would choose
	for range iterations {
		next := spread.times(&axes)
		next.orthonormalize()
		if !(next.determinant() > 0.5) { // the points lie on a line
			break
		}
		axes = next
	}
	return axes
}
