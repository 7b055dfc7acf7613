package gltf

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"slices"
)

type imageJSON struct {
	URI        string
	BufferView *int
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
