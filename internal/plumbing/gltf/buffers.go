package gltf

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"
)

// Open returns the bytes of a file, and the means to read those beside it. Together they may have MaxBytes.
func Open(files fs.FS, name string) ([]byte, Beside, error) {
	leftBytes := MaxBytes
	read := func(name string) ([]byte, error) {
		// Opening a pipe would wait for ever.
		switch info, err := fs.Stat(files, name); {
		case err != nil: // its own text would print the name unquoted, and a stranger may have chosen that
			return nil, fmt.Errorf("%.200q: %w", name, cmp.Or(errors.Unwrap(err), err))
		case !info.Mode().IsRegular():
			return nil, fmt.Errorf("%q is not a plain file", name)
		case info.Size() > int64(leftBytes):
			return nil, overLimit("bytes", MaxBytes)
		}
		data, err := fs.ReadFile(files, name)
		leftBytes -= len(data)
		return data, err
	}

	folder := path.Dir(name)
	beside := func(name string) ([]byte, error) {
		// A link could lead anywhere.
		for part := name; part != "."; part = path.Dir(part) {
			if info, err := fs.Lstat(files, path.Join(folder, part)); err == nil && info.Mode()&fs.ModeSymlink != 0 {
				return nil, fmt.Errorf("%.200q is a link, which may lead outside the model's folder", part)
			}
		}
		return read(path.Join(folder, name))
	}
	data, err := read(name)
	return data, beside, err
}

// CleanName returns the path that a URI names, or an error if that is outside the model's folder.
func CleanName(uri string) (string, error) {
	name, err := url.PathUnescape(uri)
	name = path.Clean(name)
	if err != nil || !fs.ValidPath(name) || strings.ContainsAny(name, `:\`) {
		return "", fmt.Errorf("%.200q is outside the model's folder", uri)
	}
	return name, nil
}

// Needs lists the URIs of the other files that a file names: its buffers, its images, and the values of one custom
// property of its nodes.
func Needs(data []byte, key string) (uris []string, err error) {
	var r reader
	if err := r.parse(data); err != nil {
		return nil, err
	}
	for _, buffer := range r.doc.Buffers {
		uris = append(uris, buffer.URI)
	}
	for _, image := range r.doc.Images {
		uris = append(uris, image.URI)
	}
	for i := range r.doc.Nodes {
		uris = append(uris, r.doc.Nodes[i].Extras[key])
	}
	return slices.DeleteFunc(uris, func(uri string) bool { return uri == "" || strings.HasPrefix(uri, "data:") }), nil
}

func (r *reader) readURI(uri string) ([]byte, error) {
	if strings.HasPrefix(uri, "data:") {
		_, encoded, found := strings.Cut(uri, ";base64,")
		if !found {
			return nil, errors.New("its data is not in base64")
		}
		return base64.StdEncoding.DecodeString(encoded)
	}

	name, err := CleanName(uri)
	if err != nil {
		return nil, err
	}
	data, err := r.beside(name)
	r.digest.Write(data)
	return data, err
}

func (r *reader) readBuffers() error {
	for i, buffer := range r.doc.Buffers {
		data := r.chunk
		var err error
		if buffer.URI != "" {
			data, err = r.readURI(buffer.URI)
		}
		if err == nil && (buffer.ByteLength < 0 || buffer.ByteLength > len(data)) {
			err = fmt.Errorf("it has %d of its %d bytes", len(data), buffer.ByteLength)
		}
		if err != nil {
			return fmt.Errorf("buffer %d: %w", i, err)
		}
		r.buffers = append(r.buffers, data[:buffer.ByteLength])
	}
	return nil
}

// view returns the bytes of a buffer view, and its stride, which is zero if they are packed.
func (r *reader) view(index int) (data []byte, stride int, err error) {
	const maxStride = 252
	view, err := at(r.doc.BufferViews, index, "buffer view")
	if err != nil {
		return nil, 0, err
	}
	buffer, err := at(r.buffers, view.Buffer, "buffer")
	if err != nil {
		return nil, 0, err
	}

	if view.ByteOffset < 0 || view.ByteLength < 0 || view.ByteLength > len(*buffer)-view.ByteOffset {
		return nil, 0, fmt.Errorf("buffer view %d lies outside its buffer", index)
	}
	if view.ByteStride < 0 || view.ByteStride > maxStride {
		return nil, 0, fmt.Errorf("buffer view %d has a stride of %d: the limit is %d", index, view.ByteStride, maxStride)
	}
	return (*buffer)[view.ByteOffset:][:view.ByteLength], view.ByteStride, nil
}
