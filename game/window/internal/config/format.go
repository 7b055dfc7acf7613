package config

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/hindsight/hindsight/internal/plumbing/files"
	"github.com/hindsight/hindsight/internal/plumbing/tomltext"
	"github.com/hindsight/hindsight/render"
)

// Version is the format that this build writes. It reads every version up to it.
const Version = 1

// Encode returns the file for a config.
func (c *Config) Encode() []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, "# The game writes this file again, without your comments, whenever a setting changes.\nversion = %d\n", Version)

	lastSection := ""
	for _, o := range c.Options() {
		section, name, _ := strings.Cut(o.Key, ".")
		if section != lastSection {
			fmt.Fprintf(&out, "\n[%s]\n", section)
			lastSection = section
		}
		value := o.Get()
		if o.quoted {
			value = tomltext.Quote(value)
		}
		fmt.Fprintf(&out, "# %s Use %s.\n%s = %s\n", o.Help, o.Allowed, name, value)
	}

	out.WriteString("\n[bindings]\n")
	for _, b := range c.Bindings {
		names := make([]string, len(b.Keys))
		for i, key := range b.Keys {
			names[i] = tomltext.Quote(key.String())
		}
		fmt.Fprintf(&out, "%s = [%s]\n", b.Action, strings.Join(names, ", "))
	}
	return out.Bytes()
}

// Decode applies a file to c. After an error, which names the line, c may be partly changed.
func (c *Config) Decode(data []byte) error {
	data = []byte(files.Text(data))
	if err := checkEncoding(data); err != nil {
		return err
	}
	if err := checkSyntax(data); err != nil {
		return err
	}

	// The decoder has checked the grammar and repeated keys, but only the parser knows each key's line.
	var parser unstable.Parser
	parser.Reset(data)
	prefix := ""
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind != unstable.KeyValue {
			table, _ := keyOf(&parser, node)
			prefix = table + "."
		} else if err := c.decodePair(&parser, prefix, node); err != nil {
			return err
		}
	}
	return parser.Error()
}

// salvage applies each line that is right of a file that Encode wrote, perhaps in another version of the game.
func (c *Config) salvage(data []byte) {
	var table []byte
	for line := range bytes.Lines(data) {
		if bytes.HasPrefix(line, []byte("[")) {
			table = line
		} else if !bytes.HasPrefix(line, []byte("#")) {
			_ = c.Decode(slices.Concat(table, line)) // a setting that is refused keeps its default
		}
	}
}

func checkEncoding(data []byte) error {
	line := 1
	for text := range bytes.Lines(data) {
		if !utf8.Valid(text) {
			return fmt.Errorf("line %d: this is not UTF-8: save the file in that encoding", line)
		}
		line++
	}
	return nil
}

func checkSyntax(data []byte) error {
	err := toml.Unmarshal(data, new(map[string]any))
	if err == nil {
		return nil
	}
	syntax, hasPosition := errors.AsType[*toml.DecodeError](err)
	if !hasPosition {
		return fmt.Errorf("this is not TOML: %+q", err.Error())
	}

	line, _ := syntax.Position()
	cause := tomltext.Mend(strings.TrimPrefix(err.Error(), "toml: "), data, line)
	return fmt.Errorf("line %d: %+q: write name = value, with text and times in double quotes", line, cause)
}

func keyOf(parser *unstable.Parser, node *unstable.Node) (key string, line int) {
	var parts []string
	for it := node.Key(); it.Next(); {
		parts = append(parts, string(it.Node().Data))
		line = parser.Shape(it.Node().Raw).Start.Line
	}
	return strings.Join(parts, "."), line
}

func (c *Config) decodePair(parser *unstable.Parser, prefix string, pair *unstable.Node) error {
	key, line := keyOf(parser, pair)
	var values []string
	switch value := pair.Value(); value.Kind {
	case unstable.InlineTable:
		for it := value.Children(); it.Next(); {
			if err := c.decodePair(parser, prefix+key+".", it.Node()); err != nil {
				return err
			}
		}
		return nil
	case unstable.Array:
		for it := value.Children(); it.Next(); {
			values = append(values, string(it.Node().Data))
		}
	default:
		values = []string{string(value.Data)}
	}
	if err := c.decodeValue(strings.ToLower(prefix+key), values); err != nil {
		return fmt.Errorf("line %d: %w", line, err)
	}
	return nil
}

func (c *Config) decodeValue(key string, values []string) error {
	joined := strings.Join(values, ",")
	if key == "version" {
		version, err := strconv.Atoi(joined)
		if err != nil || version < 1 || version > Version {
			return fmt.Errorf("the file has version %.20q, and this game reads up to %d: update the game, or use --config for another file",
				joined, Version)
		}
		return nil
	}

	if action, ok := strings.CutPrefix(key, "bindings."); ok {
		var keys []render.Key
		for _, name := range words(joined) {
			parsed, err := render.ParseKey(name)
			if err != nil {
				return err
			}
			keys = append(keys, parsed)
		}
		return c.Bind(action, keys...)
	}

	option, err := c.Option(key)
	if err != nil {
		return err
	}
	return option.Set(joined)
}
