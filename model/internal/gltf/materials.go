package gltf

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"slices"
)

type materialJSON struct {
	Name, AlphaMode      string
	DoubleSided          bool
	PBRMetallicRoughness struct {
		BaseColorFactor  *[4]float64
		BaseColorTexture *struct{ Index, TexCoord int }
	}
}

type imageJSON struct {
	URI        string
	BufferView *int
}

// Material is the base colour of a surface.
type Material struct {
	Name string
	// Color is linear, with its opacity last.
	Color [4]float64
	// Image is nil for a plain colour. Unless the material is Opaque, its opacity cuts holes.
	Image               *Image
	Opaque, DoubleSided bool

	uvSet int
}

// Image is a PNG or a JPEG that is known to decode. It stays packed, as a server never looks at it.
type Image struct{ data []byte }

// Decode unpacks the image.
func (i *Image) Decode() image.Image {
	picture, _ := i.decode() // it has worked before
	return picture
}

func (i *Image) isPNG() bool { return bytes.HasPrefix(i.data, []byte("\x89PNG")) }

func (i *Image) decode() (image.Image, error) {
	if i.isPNG() {
		return png.Decode(bytes.NewReader(i.data))
	}
	return jpeg.Decode(bytes.NewReader(i.data))
}

func (r *reader) readMaterials() error {
	images := make([]*Image, len(r.doc.Images))
	for i := range r.doc.Materials {
		material, err := r.readMaterial(&r.doc.Materials[i], images)
		if err != nil {
			return fmt.Errorf("material %d: %w", i, err)
		}
		r.out.Materials = append(r.out.Materials, material)
	}
	return nil
}

func (r *reader) readMaterial(in *materialJSON, images []*Image) (Material, error) {
	base := &in.PBRMetallicRoughness
	m := Material{Name: in.Name, Color: *cmp.Or(base.BaseColorFactor, &[4]float64{1, 1, 1, 1}), DoubleSided: in.DoubleSided}
	m.Opaque = in.AlphaMode != "MASK" && in.AlphaMode != "BLEND"
	if in.AlphaMode != "BLEND" {
		m.Color[3] = 1
	}
	for i, c := range m.Color {
		m.Color[i] = min(max(c, 0), 1)
	}

	if base.BaseColorTexture == nil {
		return m, nil
	}
	texture, err := at(r.doc.Textures, base.BaseColorTexture.Index, "texture")
	if err != nil {
		return m, err
	}
	source, err := optional(images, texture.Source, "image")
	if err != nil || source == None {
		return m, err
	}

	if images[source] == nil {
		images[source], err = r.readImage(&r.doc.Images[source])
		if err != nil {
			return m, fmt.Errorf("image %d: %w", source, err)
		}
	}
	m.Image = images[source]
	m.uvSet = base.BaseColorTexture.TexCoord
	return m, nil
}

func (r *reader) readImage(in *imageJSON) (packed *Image, err error) {
	packed = new(Image)
	if in.BufferView != nil {
		packed.data, _, err = r.view(*in.BufferView)
	} else {
		packed.data, err = r.readURI(in.URI)
	}
	if err != nil {
		return nil, err
	}

	measure := jpeg.DecodeConfig
	if packed.isPNG() {
		measure = png.DecodeConfig
	}
	size, err := measure(bytes.NewReader(packed.data))
	if err != nil {
		return nil, fmt.Errorf("it is no PNG or JPEG: %w", err)
	}
	if min(size.Width, size.Height) < 1 || max(size.Width, size.Height) > MaxSide {
		return nil, fmt.Errorf("it is %dx%d pixels: the limit is %d a side", size.Width, size.Height, MaxSide)
	}

	r.pixels += size.Width * size.Height
	if r.pixels > MaxPixels {
		return nil, overLimit("pixels", MaxPixels)
	}
	r.imageBytes += len(packed.data)
	if r.imageBytes > MaxBytes { // many can name the same bytes
		return nil, overLimit("bytes of images", MaxBytes)
	}

	packed.data = slices.Clone(packed.data) // so that the file can be freed
	_, err = packed.decode()
	return packed, err
}
