package assets

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

const maxStages = 8

// shader is the little of a Quake III shader that decides its look.
type shader struct {
	stages               []stage
	twoSided, sky, water bool
	skyBox               string
}

// stage is one picture, blended over the stages before it.
type stage struct {
	image          string
	source, target string // blend factors without "gl_"
	tint           [4]float32
	scale, scroll  [2]float32
	alphaTest      string
	vertexLit      bool
	reflection     bool
	turbulent      bool
}

var scriptNoise = regexp.MustCompile(`//[^\n]*|(?s:/\*.*?\*/)`)

// parseShaders adds a script's shaders to those known; the last of a name wins.
// Keywords that it does not know are skipped.
func parseShaders(text string, known map[string]shader) error {
	text = scriptNoise.ReplaceAllStringFunc(text, func(comment string) string {
		return " " + strings.Repeat("\n", strings.Count(comment, "\n"))
	})
	text = strings.NewReplacer("{", " { ", "}", " } ", "(", " ", ")", " ", `"`, "", `\`, "/").Replace(text)
	var (
		name          string
		s             shader
		g             stage
		depth, number int
	)

	for line := range strings.Lines(strings.ToLower(text)) {
		number++
		for words := strings.Fields(line); len(words) > 0; {
			n := 1
			switch words[0] {
			case "{":
				depth++
				if depth > 2 {
					return fmt.Errorf("line %d: a stage inside a stage", number)
				}
				g = plainStage("")
			case "}":
				depth--
				switch {
				case depth < 0:
					return fmt.Errorf("line %d: } closes nothing", number)
				case depth == 0:
					known[name] = s
					s = shader{}
				case len(s.stages) < maxStages:
					s.stages = append(s.stages, g)
				}
			default:
				for n < len(words) && words[n] != "{" && words[n] != "}" {
					n++
				}
				switch depth {
				case 0:
					name = words[0]
				case 1:
					s.set(words[:n])
				default:
					for i := range n { // a line may hold several
						g.set(words[i:n])
					}
				}
			}
			words = words[n:]
		}
	}
	if depth != 0 {
		return fmt.Errorf("line %d: the file ends inside %q", number, name)
	}
	return nil
}

// directive is a keyword and its arguments. Missing ones read as "" and 0.
type directive []string

func (d directive) word(i int) string {
	if i >= len(d) {
		return ""
	}
	return d[i]
}

func (d directive) number(i int) float32 {
	const maxMagnitude = 1e4
	n, _ := strconv.ParseFloat(d.word(i), 32)
	if !(math.Abs(n) < maxMagnitude) {
		return 0
	}
	return float32(n)
}

// level is the mean of "wave SHAPE base amplitude".
func (d directive) level() float32 {
	mean := d.number(3)
	if strings.HasSuffix(d.word(2), "sawtooth") {
		mean += d.number(4) / 2
	}
	return max(0, min(max(mean, d.number(4)/3), 1))
}

func (s *shader) set(d directive) {
	switch d[0] {
	case "cull":
		s.twoSided = d.word(1) != "front"
	case "skyparms":
		s.sky = true
		s.skyBox = d.word(1)
	case "surfaceparm":
		s.sky = s.sky || d.word(1) == "sky"
		s.water = s.water || d.word(1) == "water"
	}
}

func plainStage(image string) stage {
	return stage{image: image, source: "one", target: "zero", tint: [4]float32{1, 1, 1, 1}, scale: [2]float32{1, 1}}
}

func (g *stage) set(d directive) {
	switch d[0] {
	case "map", "clampmap":
		g.image = d.word(1)
	case "animmap":
		g.image = d.word(2)
	case "alphafunc":
		g.alphaTest = d.word(1)
	case "tcgen":
		g.reflection = d.word(1) == "environment"
	case "blendfunc":
		switch d.word(1) {
		case "add":
			g.source = "one"
			g.target = "one"
		case "filter":
			g.source = "dst_color"
			g.target = "zero"
		case "blend":
			g.source = "src_alpha"
			g.target = "one_minus_src_alpha"
		default:
			g.source, g.target = strings.TrimPrefix(d.word(1), "gl_"), strings.TrimPrefix(d.word(2), "gl_")
		}
	}

	switch d[0] + " " + d.word(1) {
	case "rgbgen vertex", "rgbgen exactvertex", "rgbgen lightingdiffuse":
		g.vertexLit = true
	case "rgbgen const":
		g.tint = [4]float32{d.number(2), d.number(3), d.number(4), g.tint[3]}
	case "rgbgen wave":
		g.tint = [4]float32{d.level(), d.level(), d.level(), g.tint[3]}
	case "alphagen const":
		g.tint[3] = d.number(2)
	case "alphagen wave":
		g.tint[3] = d.level()
	case "alphagen lightingspecular":
		g.tint[3] = 0.1 // highlights are small
	case "tcmod scale":
		g.scale = [2]float32{d.number(2), d.number(3)}
	case "tcmod scroll":
		g.scroll = [2]float32{d.number(2), d.number(3)}
	case "tcmod turb":
		g.turbulent = true
	}
}
