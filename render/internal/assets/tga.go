package assets

import (
	"encoding/binary"
	"fmt"
	"image"
)

// decodeTGA reads true-colour and grey images, plain or run-length encoded.
func decodeTGA(data []byte) (*image.NRGBA, error) {
	const (
		headerBytes              = 18
		trueColor, grey          = 2, 3 // image types
		runLength                = 8    // a flag of the image type
		longestRun               = 128
		rightToLeft, topToBottom = 0x10, 0x20 // flags of the descriptor
	)
	if len(data) < headerBytes || len(data) < headerBytes+int(data[0]) {
		return nil, errCutShort
	}

	kind := data[2] &^ runLength
	packed := data[2]&runLength != 0
	bits := data[16]
	inColor := kind == trueColor && (bits == 24 || bits == 32)
	inGrey := kind == grey && bits == 8
	hasPalette := data[1] != 0
	if hasPalette || !inColor && !inGrey {
		return nil, fmt.Errorf("TGA of type %d with %d bits: only 24-bit, 32-bit and 8-bit grey, with no palette, are read", data[2], bits)
	}

	width, height := int(binary.LittleEndian.Uint16(data[12:])), int(binary.LittleEndian.Uint16(data[14:]))
	if err := checkSize(width, height); err != nil {
		return nil, err
	}

	fromRight := data[17]&rightToLeft != 0
	fromTop := data[17]&topToBottom != 0
	size := int(bits / 8)
	data = data[headerBytes+int(data[0]):]
	if len(data) < width*height/longestRun {
		return nil, errCutShort
	}

	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	var pixel [4]byte
	left := 0
	repeat := false // of the current packet
	for i := range width * height {
		fresh := !repeat
		if packed && left == 0 {
			if len(data) == 0 {
				return nil, errCutShort
			}
			left = int(data[0])%longestRun + 1
			repeat = data[0] >= longestRun
			fresh = true
			data = data[1:]
		}
		left--
		if fresh {
			switch {
			case len(data) < size:
				return nil, errCutShort
			case size == 1:
				pixel = [4]byte{data[0], data[0], data[0], 255}
			case size == 3:
				pixel = [4]byte{data[2], data[1], data[0], 255}
			default:
				pixel = [4]byte{data[2], data[1], data[0], data[3]}
			}
			data = data[size:]
		}

		x, y := i%width, i/width
		if fromRight {
			x = width - 1 - x
		}
		if !fromTop {
			y = height - 1 - y
		}
		*(*[4]byte)(picture.Pix[4*(y*width+x):]) = pixel
	}
	return picture, nil
}
