//go:build !js

package glyphs

import (
	"bytes"
	"io"
	"log"
	"os"
	"path/filepath"
	"unicode"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/fontscan"
	"github.com/go-text/typesetting/language"
)

// firstEmoji starts the blocks that hold only pictures.
const firstEmoji = 0x1f000

var (
	textQuery  = fontscan.Query{Families: []string{fontscan.SansSerif}}
	emojiQuery = fontscan.Query{Families: []string{"Apple Color Emoji", "Segoe UI Emoji", "Noto Color Emoji", fontscan.Emoji}}
)

// faces finds a font for each character of a line: one of the atlas's, or else one of the system's.
type faces struct {
	own       []*font.Face // nil where the shaper cannot read a font
	preferred *font.Face
	// emoji is the font of the character before, if that was an emoji.
	emoji *font.Face

	system  *fontscan.FontMap
	scanned chan *fontscan.FontMap
}

// ready starts the search for the system's fonts, and reports whether it has ended. The first search on a computer
// reads every font, which can take seconds, so no frame waits for it.
func (f *faces) ready() bool {
	if f.scanned == nil {
		scanned := make(chan *fontscan.FontMap, 1)
		f.scanned = scanned
		go func() { scanned <- scanSystem() }()
	}
	select {
	case f.system = <-f.scanned:
	default:
	}
	return f.system != nil
}

func scanSystem() *fontscan.FontMap {
	system := fontscan.NewFontMap(log.New(io.Discard, "", 0))
	if cache, err := os.UserCacheDir(); err == nil {
		_ = system.UseSystemFonts(filepath.Join(cache, "hindsight", "fonts")) // with none, their characters are boxes
	}
	return system
}

// prefer starts a line.
func (f *faces) prefer(files [][]byte, index int) {
	for _, file := range files[len(f.own):] {
		var face *font.Face
		if collection, err := font.ParseTTC(bytes.NewReader(file)); err == nil && len(collection) > 0 {
			face = collection[0]
		}
		f.own = append(f.own, face)
	}
	f.preferred = f.own[index]
	if f.preferred == nil {
		f.preferred = f.own[0]
	}
	f.emoji = nil
}

// SetScript is called before the characters of each script.
func (f *faces) SetScript(script language.Script) { f.system.SetScript(script) }

// ResolveFace is called for each character in turn.
func (f *faces) ResolveFace(r rune) *font.Face {
	// The signs that are joined to an emoji, such as ♀, must come from its font, though others have them too.
	if unicode.Is(unicode.So, r) && has(f.emoji, r) {
		return f.emoji
	}
	f.emoji = nil

	if has(f.preferred, r) {
		return f.preferred
	}
	for _, face := range f.own {
		if has(face, r) {
			return face
		}
	}

	if r >= firstEmoji {
		if face := f.fromSystem(emojiQuery, r); face != nil {
			f.emoji = face
			return face
		}
	}
	if face := f.fromSystem(textQuery, r); face != nil {
		return face
	}
	return f.preferred // which draws a box
}

func (f *faces) fromSystem(query fontscan.Query, r rune) *font.Face {
	f.system.SetQuery(query)
	if face := f.system.ResolveFace(r); has(face, r) {
		return face
	}
	return nil
}

func has(face *font.Face, r rune) bool {
	if face == nil {
		return false
	}
	_, found := face.NominalGlyph(r)
	return found
}
