package maps

import (
	"path"
	"strings"

	"github.com/hindsight/hindsight/physics"
)

// matter is what fills a brush. Where faces disagree, the highest wins.
type matter uint8

const (
	undecided matter = iota // leaves it to the other faces
	solid
	water
	slime
	lava
	clip
	air
)

// layerVolume is for brushes that block nothing but can give a trigger its shape.
const layerVolume = physics.LayerUser

func (m matter) layers() physics.Layers {
	switch m {
	case solid:
		return physics.LayerSolid
	case water, slime, lava:
		return physics.LayerWater
	case clip:
		return physics.LayerClip
	default:
		return layerVolume
	}
}

// The content and surface flags that Quake 2 and Quake III share, or that only one of them uses.
const (
	contentSolid       = 0x1
	contentLava        = 0x8
	contentSlime       = 0x10
	contentWater       = 0x20
	contentFog         = 0x40
	contentAreaPortal  = 0x8000
	contentPlayerClip  = 0x10000
	contentMonsterClip = 0x20000
	contentOrigin      = 0x1000000

	surfaceSky    = 0x4
	surfaceNoDraw = 0x80
	surfaceHint   = 0x100 // in a .map only
	surfaceSkip   = 0x200 // in a .map only
)

// material is all that a texture's name and flags decide.
type material struct {
	texture     string
	matter      matter
	sky, hidden bool
	uvInTexels  bool
}

func textureName(raw string) string {
	name := strings.TrimPrefix(foldPath(raw), "textures/")
	switch extension := path.Ext(name); extension {
	case ".tga", ".jpg", ".jpeg", ".png", ".wal":
		return strings.TrimSuffix(name, extension)
	}
	return name
}

// foldPath returns the spelling by which names are compared.
func foldPath(raw string) string {
	return strings.ToLower(strings.ReplaceAll(validText(raw), `\`, "/"))
}

func flaggedMatter(contents uint32) matter {
	switch {
	case contents&contentSolid != 0:
		return solid
	case contents&contentPlayerClip != 0:
		return clip
	case contents&contentLava != 0:
		return lava
	case contents&contentSlime != 0:
		return slime
	case contents&contentWater != 0:
		return water
	}
	return undecided
}

// compiledMaterial trusts the flags, which the compiler took from the game's scripts.
func compiledMaterial(name string, contents, surface uint32) material {
	m := material{texture: textureName(name), matter: flaggedMatter(contents), sky: surface&surfaceSky != 0}
	_, tool := toolTextures[path.Base(m.texture)]
	bareFog := contents&contentFog != 0 && m.matter == undecided
	m.hidden = !m.sky && (tool || surface&surfaceNoDraw != 0 || bareFog)
	return m
}

// toolTextures are never drawn.
var toolTextures = map[string]matter{
	"caulk": solid, "caulk_sky": solid, "null": solid, "skip": solid, "weapclip": solid, "invisible": solid, "slick": solid,
	"nodraw": undecided, "nodrawnonsolid": undecided,
	"clip": clip, "playerclip": clip, "player_clip": clip, "full_clip": clip, "fullclip": clip, "metalclip": clip, "cushion": clip,
	"watercaulk": water, "waterskip": water, "slimecaulk": slime, "slimeskip": slime, "lavacaulk": lava, "lavaskip": lava,
	"trigger": air, "aaatrigger": air, "origin": air, "hint": air, "hintskip": air, "subtlehint": air, "lightgrid": air,
	"areaportal": air, "clusterportal": air, "antiportal": air, "donotenter": air, "nodrop": air,
	"botclip": air, "monsterclip": air, "clip_mon": air,
}

// editorMaterial goes by the conventional names, since a .map seldom has flags.
func editorMaterial(name string, contents, surface uint32) material {
	m := material{texture: textureName(name), matter: solid}
	folder, base := path.Split(m.texture)
	plain := strings.TrimLeft(base, "*!{")
	toolMatter, tool := toolTextures[plain]

	switch {
	case m.texture == "common/skip":
		m.matter = undecided
	case tool:
		m.matter = toolMatter
	case strings.Contains(base, "fog") && !strings.HasPrefix(base, "sky") && folder != "skies/":
		m.matter = air
		tool = true
	case strings.HasPrefix(base, "*"), strings.HasPrefix(base, "!"), strings.HasPrefix(folder, "liquid"),
		base == "water", base == "slime", base == "lava":
		m.matter = liquidNamed(base)
	}

	switch flagged := flaggedMatter(contents); {
	case flagged > solid:
		m.matter = flagged
	case contents&(contentFog|contentAreaPortal|contentMonsterClip|contentOrigin) != 0 && flagged != solid, surface&surfaceHint != 0:
		m.matter = air
	}

	flaggedSky := surface&surfaceSky != 0 && !tool // Radiant sets the same flag on caulk
	m.sky = flaggedSky || strings.HasPrefix(base, "sky") || folder == "skies/"
	m.hidden = !m.sky && (tool || m.matter == clip || surface&(surfaceNoDraw|surfaceHint|surfaceSkip) != 0)
	return m
}

func liquidNamed(name string) matter {
	switch {
	case strings.Contains(name, "lava"):
		return lava
	case strings.Contains(name, "slime"):
		return slime
	}
	return water
}
