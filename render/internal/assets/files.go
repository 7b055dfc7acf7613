// Package assets finds a level's textures among files, and boils Quake III
// shaders down to one picture each.
package assets

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"io/fs"
	"path"
	"strings"

	"github.com/hindsight/hindsight/internal/plumbing/files"
)

// Limits on what is read.
const (
	MaxFileBytes   = 64 << 20
	MaxImageSide   = 4096
	MaxTotalPixels = 512 << 20 // decoded for one level
	MaxScriptBytes = 32 << 20  // of all scripts together
)

// Library reads one set of files, whose names match in any letter case. It is
// for one goroutine.
type Library struct {
	// Warnings lists the files that were found but could not be used.
	Warnings []string

	files      fs.FS
	folders    map[string]map[string]string // by real path, from lower-case name to real name
	shaders    map[string]shader
	pixelsLeft int
}

// Open reads the shader scripts among files, which may be nil.
func Open(source fs.FS) *Library {
	l := &Library{files: source, folders: map[string]map[string]string{}, shaders: map[string]shader{}, pixelsLeft: MaxTotalPixels}
	if source == nil {
		return l
	}

	folder, _ := l.find("scripts")
	entries, _ := fs.ReadDir(source, folder)
	left := MaxScriptBytes
	for _, entry := range entries {
		if !strings.EqualFold(path.Ext(entry.Name()), ".shader") {
			continue
		}
		name := path.Join(folder, entry.Name())
		text, err := l.read(name, left)
		if err == nil {
			left -= len(text)
			err = parseShaders(files.Text(text), l.shaders)
		}
		l.warn(name, err)
	}
	return l
}

func (l *Library) warn(name string, err error) {
	if err != nil {
		l.Warnings = append(l.Warnings, fmt.Sprintf("%q: %v", name, err))
	}
}

// find returns the real spelling of a lower-case path, and whether its folder
// lists it. Folders need not be listed themselves, as archives often omit them.
func (l *Library) find(name string) (at string, listed bool) {
	name = strings.TrimLeft(name, "/")
	if l.files == nil || !fs.ValidPath(name) {
		return "", false
	}
	at = "."
	for part := range strings.SplitSeq(name, "/") {
		if l.folders[at] == nil {
			l.folders[at] = map[string]string{}
			entries, _ := fs.ReadDir(l.files, at) // what cannot be listed holds nothing
			for _, entry := range entries {
				l.folders[at][strings.ToLower(entry.Name())] = entry.Name()
			}
		}
		spelled := l.folders[at][part]
		at = path.Join(at, cmp.Or(spelled, part))
		listed = spelled != ""
	}
	return at, listed
}

func (l *Library) read(name string, limit int) ([]byte, error) {
	file, err := l.files.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return files.ReadAll(file, limit)
}

// image returns the first usable picture with the name and any extension, or nil.
func (l *Library) image(name string) *image.NRGBA {
	extensions := []string{".tga", ".jpg", ".png", ".jpeg"}
	for _, extension := range extensions {
		name = strings.TrimSuffix(name, extension)
	}
	for _, extension := range extensions {
		file, ok := l.find(name + extension)
		if !ok {
			continue
		}
		if l.pixelsLeft <= 0 {
			l.warn(file, fmt.Errorf("the level's images exceed %d pixels in all", MaxTotalPixels))
			return nil
		}

		data, err := l.read(file, MaxFileBytes)
		l.pixelsLeft -= len(data) / 4 // so that files which fail to decode are bounded too
		if err == nil {
			var picture *image.NRGBA
			picture, err = decode(data)
			if err == nil {
				l.pixelsLeft -= len(picture.Pix) / 4
				return picture
			}
		}
		l.warn(file, err)
	}
	return nil
}

func checkSize(width, height int) error {
	if min(width, height) < 1 || max(width, height) > MaxImageSide {
		return fmt.Errorf("image of %dx%d pixels: each side must be 1 to %d", width, height, MaxImageSide)
	}
	return nil
}

var errCutShort = errors.New("the image is cut short")

// decode goes by content, as old archives hold files with the wrong extension.
func decode(data []byte) (*image.NRGBA, error) {
	config := png.DecodeConfig
	pixels := png.Decode
	if bytes.HasPrefix(data, []byte("\xff\xd8\xff")) {
		config = jpeg.DecodeConfig
		pixels = jpeg.Decode
	} else if !bytes.HasPrefix(data, []byte("\x89PNG")) {
		return decodeTGA(data)
	}

	c, err := config(bytes.NewReader(data))
	if err == nil {
		err = checkSize(c.Width, c.Height)
	}
	if err != nil {
		return nil, err
	}
	picture, err := pixels(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}

	out := image.NewNRGBA(picture.Bounds())
	var target draw.Image = out
	if _, opaque := picture.(*image.YCbCr); opaque {
		target = (*image.RGBA)(out) // the same bytes, by a much faster path
	}
	draw.Draw(target, out.Rect, picture, image.Point{}, draw.Src)
	return out, nil
}
