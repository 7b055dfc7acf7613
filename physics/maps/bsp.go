package maps

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/physics"
)

// bspReader hands a compiled map's models to the entities that own them.
type bspReader struct {
	*lumps
	materials []material
	budget    budget
}

func (b *builder) readBSP(data []byte) ([]*entity, error) {
	file, err := splitLumps(data)
	if err != nil {
		return nil, err
	}
	entities, err := parseText(file[lumpEntities])
	if err != nil {
		return nil, fmt.Errorf("%v: %w", lumpEntities, err)
	}

	r := bspReader{lumps: file}
	for i := range file.count(lumpShaders) {
		const nameBytes, surfaceWord, contentsWord = 64, 16, 17
		shader := file.record(lumpShaders, i)
		name, _, _ := bytes.Cut(shader[:nameBytes], []byte{0})
		contents := uint32(shader.int(contentsWord))
		surface := uint32(shader.int(surfaceWord))
		r.materials = append(r.materials, compiledMaterial(string(name), contents, surface))
	}

	for i, e := range entities {
		e.place.unit = lumpEntities.String() + ", line"
		digits, inline := strings.CutPrefix(e.word("model"), "*")
		number, err := strconv.Atoi(digits)
		switch {
		case i == 0:
			number = 0
		case !inline:
			continue
		case err != nil || number < 1 || number >= file.count(lumpModels):
			b.warn(e.place, "%v has no model %.40q", lumpModels, e.Keys["model"])
			continue
		default:
			e.offset = b.origin(e)
		}
		if err := r.readModel(e, number); err != nil {
			return nil, err
		}
	}

	b.Lightmaps = r.lightmaps()
	b.visibility, err = r.visibility()
	if err != nil {
		return nil, err
	}
	return entities, nil
}

func (r *bspReader) spend(from lump, number int, cost budget) error {
	if err := r.budget.spend(cost); err != nil {
		return fmt.Errorf("%v: %w", from.place(number), err)
	}
	return nil
}

func (r *bspReader) readModel(e *entity, number int) error {
	if number >= r.count(lumpModels) {
		return fmt.Errorf("%v is empty", lumpModels)
	}

	m := r.record(lumpModels, number)
	firstFace, faces := m.int(6), m.int(7)
	firstBrush, brushes := m.int(8), m.int(9)
	err := cmp.Or(
		r.check(lumpModels, number, lumpFaces, firstFace, faces),
		r.check(lumpModels, number, lumpBrushes, firstBrush, brushes),
		r.spend(lumpModels, number, budget{brushes: brushes, vertices: faces}))

	for i := 0; i < brushes && err == nil; i++ {
		err = r.readBrush(e, firstBrush+i)
	}
	for i := 0; i < faces && err == nil; i++ {
		err = r.readFace(e, firstFace+i)
	}
	return err
}

func (r *bspReader) readBrush(e *entity, number int) error {
	source := r.record(lumpBrushes, number)
	firstSide, sides := source.int(0), source.int(1)
	shader := source.int(2)
	if sides > physics.MaxBrushPlanes {
		return fmt.Errorf("%v: %d sides; the limit is %d", lumpBrushes.place(number), sides, physics.MaxBrushPlanes)
	}
	err := cmp.Or(
		r.check(lumpBrushes, number, lumpSides, firstSide, sides),
		r.check(lumpBrushes, number, lumpShaders, shader, 1),
		r.spend(lumpBrushes, number, budget{planePairs: sides * sides}))
	if err != nil {
		return err
	}

	b := brush{place: lumpBrushes.place(number), matter: r.materials[shader].matter, planes: make([]physics.Plane, sides)}
	for i := range b.planes {
		plane := r.record(lumpSides, firstSide+i).int(0)
		if err := r.check(lumpSides, firstSide+i, lumpPlanes, plane, 1); err != nil {
			return err
		}
		b.planes[i] = r.plane(plane)
	}
	e.brushes = append(e.brushes, b)
	return nil
}

func (r *bspReader) readFace(e *entity, number int) error {
	const polygon, curved, triangles = 1, 2, 3
	f := r.record(lumpFaces, number)
	shader := f.int(0)
	kind := f.int(2)
	firstVertex := f.int(3)
	vertices := f.int(4)
	firstIndex := f.int(5)
	indices := f.int(6)
	if kind != polygon && kind != curved && kind != triangles {
		return nil
	}
	err := cmp.Or(
		r.check(lumpFaces, number, lumpShaders, shader, 1),
		r.check(lumpFaces, number, lumpVertices, firstVertex, vertices),
		r.check(lumpFaces, number, lumpIndices, firstIndex, indices),
		r.spend(lumpFaces, number, budget{vertices: vertices, triangles: indices / 3}))
	if err != nil {
		return err
	}

	m := mesh{material: r.materials[shader], lightmap: f.int(7), vertices: make([]Vertex, vertices)}
	if m.lightmap < 0 || m.lightmap >= r.count(lumpLightmaps) {
		m.lightmap = -1
	}
	for i := range m.vertices {
		m.vertices[i] = r.vertex(firstVertex + i)
	}

	if kind == curved {
		width, height := f.int(24), f.int(25)
		if min(width, height) < 0 || max(width, height) > maxPatchSide || width*height != vertices {
			return fmt.Errorf("%v: a patch of %d by %d with %d points; each side is limited to %d",
				lumpFaces.place(number), width, height, vertices, maxPatchSide)
		}
		e.patches = append(e.patches, patch{
			material: m.material,
			place:    lumpFaces.place(number),
			lightmap: m.lightmap + 1,
			width:    width,
			height:   height,
			points:   controlPoints(m.vertices),
		})
		return nil
	}

	m.indices = make([]uint32, indices/3*3)
	for i := range m.indices {
		corner := r.record(lumpIndices, firstIndex+i).int(0)
		if corner < 0 || corner >= vertices {
			return fmt.Errorf("%v: corner %d of a face with %d", lumpIndices.place(firstIndex+i), corner, vertices)
		}
		// The file's triangles run clockwise.
		m.indices[len(m.indices)-1-i] = uint32(corner)
	}
	e.meshes = append(e.meshes, m)
	return nil
}

func (r *bspReader) vertex(number int) Vertex {
	v := r.record(lumpVertices, number)
	return Vertex{
		Position: [3]float32{v.float(0), v.float(1), v.float(2)},
		UV:       [2]float32{v.float(3), v.float(4)},
		LightUV:  [2]float32{v.float(5), v.float(6)},
		Normal:   [3]float32{v.float(7), v.float(8), v.float(9)},
		Color:    [4]uint8(v[40:]),
	}
}

func controlPoints(vertices []Vertex) []patchPoint {
	points := make([]patchPoint, len(vertices))
	for i, v := range vertices {
		points[i] = patchPoint{
			position: double(v.Position),
			uv:       double([3]float32{v.UV[0], v.UV[1]}),
			lightUV:  double([3]float32{v.LightUV[0], v.LightUV[1]}),
			color:    physics.Vec3{X: float64(v.Color[0]), Y: float64(v.Color[1]), Z: float64(v.Color[2])},
		}
	}
	return points
}

func (r *bspReader) lightmaps() (images []*image.RGBA) {
	for i := range r.count(lumpLightmaps) {
		rgb := r.record(lumpLightmaps, i)
		picture := image.NewRGBA(image.Rect(0, 0, lightmapSide, lightmapSide))
		for pixel := range lightmapSide * lightmapSide {
			*(*[4]uint8)(picture.Pix[4*pixel:]) = [4]uint8{rgb[3*pixel], rgb[3*pixel+1], rgb[3*pixel+2], 255}
		}
		images = append(images, picture)
	}
	return images
}

// visibility returns nil if the map was compiled without it.
func (r *bspReader) visibility() (*visibility, error) {
	const headerBytes = 8
	data := record(r.lumps[lumpVisibility])
	if len(data) <= headerBytes || r.count(lumpNodes) == 0 {
		return nil, nil
	}

	v := &visibility{clusters: data.int(0), rowBytes: data.int(1), rows: bytes.Clone(data[headerBytes:])}
	rowHoldsAll := v.clusters >= 1 && v.rowBytes > (v.clusters-1)/8
	if !rowHoldsAll || v.rowBytes > len(v.rows)/v.clusters {
		return nil, fmt.Errorf("%v: %d clusters in rows of %d bytes do not fit its %d bytes",
			lumpVisibility, v.clusters, v.rowBytes, len(v.rows))
	}

	v.nodes = make([]visibilityNode, r.count(lumpNodes))
	for i := range v.nodes {
		source := r.record(lumpNodes, i)
		if err := r.check(lumpNodes, i, lumpPlanes, source.int(0), 1); err != nil {
			return nil, err
		}
		v.nodes[i].plane = r.plane(source.int(0))
		for side := range 2 {
			child := source.int(1 + side)
			if child < 0 {
				if err := r.check(lumpNodes, i, lumpLeaves, ^child, 1); err != nil {
					return nil, err
				}
				cluster := r.record(lumpLeaves, ^child).int(0)
				if cluster < 0 || cluster >= v.clusters {
					cluster = -1
				}
				child = clusterZeroSide - cluster
			} else if child <= i || child >= len(v.nodes) {
				return nil, fmt.Errorf("%v: its child %d is not a later node", lumpNodes.place(i), child)
			}
			v.nodes[i].sides[side] = int32(child)
		}
	}
	return v, nil
}
