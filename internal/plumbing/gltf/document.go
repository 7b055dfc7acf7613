package gltf

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/internal/plumbing/files"
)

// document is the part of the JSON that is read.
type document struct {
	Asset              struct{ Version string }
	ExtensionsRequired []string
	Extensions         struct {
		Lights struct{ Lights []lightJSON } `json:"KHR_lights_punctual"`
	}
	Scene  *int
	Scenes []struct {
		Nodes  []int
		Extras Keys
	}
	Nodes       []nodeJSON
	Meshes      []struct{ Primitives []primitiveJSON }
	Skins       []skinJSON
	Animations  []animationJSON
	Materials   []materialJSON
	Textures    []struct{ Source *int }
	Images      []imageJSON
	Accessors   []accessorJSON
	BufferViews []struct{ Buffer, ByteOffset, ByteLength, ByteStride int }
	Buffers     []struct {
		URI        string
		ByteLength int
	}
}

// mayRequire reports whether a file can be read in spite of requiring an extension. Those of materials change only
// the shading, so a file is drawn without any that is unknown.
func mayRequire(extension string) bool {
	read := []string{"KHR_mesh_quantization", "KHR_texture_transform", "KHR_lights_punctual", "EXT_mesh_gpu_instancing"}
	return slices.Contains(read, extension) || strings.HasPrefix(extension, "KHR_materials_")
}

var stringOrNumber = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*`)

// withPlainIntegers rewrites whole numbers such as 3.0 and 1e2, which the format allows for a count or an index and
// package json does not. It leaves strings alone.
func withPlainIntegers(text string) string {
	return stringOrNumber.ReplaceAllStringFunc(text, func(token string) string {
		number, err := strconv.ParseFloat(token, 64)
		if err != nil || number != math.Trunc(number) || math.Abs(number) > math.MaxInt32 {
			return token
		}
		return strconv.Itoa(int(number))
	})
}

func (r *reader) parse(data []byte) (err error) {
	if bytes.HasPrefix(data, []byte("glTF")) {
		data, r.chunk, err = splitGLB(data)
		if err != nil {
			return err
		}
	}
	if bytes.Count(data, []byte(",")) > maxJSONValues {
		return overLimit("values in its JSON", maxJSONValues)
	}

	err = json.Unmarshal([]byte(files.Text(data)), &r.doc)
	if _, wellFormed := errors.AsType[*json.UnmarshalTypeError](err); wellFormed {
		r.doc = document{}
		err = json.Unmarshal([]byte(withPlainIntegers(files.Text(data))), &r.doc)
	}
	mistyped, wellFormed := errors.AsType[*json.UnmarshalTypeError](err)
	switch version := r.doc.Asset.Version; {
	case err != nil && !wellFormed:
		return fmt.Errorf("it is not glTF: %w", err)
	case !strings.HasPrefix(version, "2."):
		return fmt.Errorf("its glTF version is %.16q: export it as 2.0", version)
	case err != nil:
		return fmt.Errorf("its %q cannot be a JSON %.40s", mistyped.Field, mistyped.Value)
	}

	for _, name := range r.doc.ExtensionsRequired {
		if !mayRequire(name) {
			return fmt.Errorf("it requires the extension %.64q, which is not supported: export it without", name)
		}
	}
	return nil
}

// splitGLB returns the two chunks of a binary file. The second may be missing.
func splitGLB(data []byte) (text, buffer []byte, err error) {
	const headerBytes, chunkHeaderBytes = 12, 8
	if len(data) >= headerBytes && binary.LittleEndian.Uint32(data[4:]) != 2 {
		return nil, nil, errors.New("it is a .glb of another version: export it as glTF 2.0")
	}
	if len(data) < headerBytes || int64(binary.LittleEndian.Uint32(data[8:])) > int64(len(data)) {
		return nil, nil, errors.New("the .glb is cut short")
	}

	end := max(binary.LittleEndian.Uint32(data[8:]), headerBytes)
	for rest := data[headerBytes:end]; len(rest) >= chunkHeaderBytes; {
		size := int64(binary.LittleEndian.Uint32(rest))
		kind := string(rest[4:chunkHeaderBytes])
		rest = rest[chunkHeaderBytes:]
		if size > int64(len(rest)) {
			return nil, nil, fmt.Errorf("the .glb's %q chunk is cut short", kind)
		}
		switch {
		case kind == "JSON" && text == nil:
			text = rest[:size]
		case kind == "BIN\x00" && buffer == nil:
			buffer = rest[:size]
		}
		rest = rest[size:]
	}
	return text, buffer, nil
}
