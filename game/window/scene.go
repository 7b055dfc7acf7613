package window

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/window/internal/config"
	"github.com/hindsight/hindsight/game/window/internal/console"
	"github.com/hindsight/hindsight/game/window/internal/ui"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
	"github.com/hindsight/hindsight/render/sound"
)

// Scene is what a [View] works with: the client, the player's controls, and sound. A test may make one of its own,
// in which no key is down.
type Scene[I any] struct {
	*game.Client[I]
	// Input is this frame's: the view's, or under --autoplay the bot's. Aim the camera with it.
	Input I
	// Look is where the mouse has turned to. Set it to turn the player, as after a teleport.
	Look physics.Angles
	// Zoom, if over 1, magnifies [Scene.FirstPerson] and slows the mouse to match.
	Zoom float64
	// FreeCursor frees the cursor for as long as it is set. The mouse's buttons then work no action: read them from
	// Window.Input.
	FreeCursor bool
	// Elapsed is the time since the frame before, and Time is its sum. Both follow a demo's pause and speed.
	Elapsed, Time time.Duration
	// Sound hears from the camera.
	Sound *sound.Mixer
	// Window makes meshes and textures.
	Window *render.Window

	actions  []Action // the game's
	config   *config.Config
	console  *console.Console
	keys     *render.Input // nil while something else has the keyboard
	repeated bool          // View.Input is running a second time in this frame, so no key counts as pressed
	menu     *ui.Menu
	ownMenu  bool // the open pages are the game's
	// staleClick is set until the button that closed the menu is let go.
	staleClick bool
	frame      *render.Frame
	watch      components.ID
	prompt     *prompt
}

type prompt struct {
	label string
	line  ui.Line
	done  func(string)
}

func (s *Scene[I]) bound(action string) []render.Key {
	if s.config == nil {
		return nil
	}
	keys, known := s.config.Keys(action)
	if !known {
		panic(fmt.Sprintf("there is no action %q: add it to View.Actions", action))
	}
	return keys
}

// Down reports whether an action's key is held, or was tapped since the last frame. No key is while the player
// types or is in the menu.
func (s *Scene[I]) Down(action string) bool {
	keys := s.bound(action)
	if s.keys == nil {
		return false
	}
	return slices.ContainsFunc(keys, func(key render.Key) bool {
		stale := key == render.MouseLeft && s.staleClick
		return s.keys.Down(key) && !s.isCursorKey(key) && !stale
	})
}

// Pressed reports whether an action's key went down since the last frame.
func (s *Scene[I]) Pressed(action string) bool {
	keys := s.bound(action)
	if s.keys == nil || s.repeated {
		return false
	}
	return slices.ContainsFunc(keys, func(key render.Key) bool { return s.keys.Pressed(key) && !s.isCursorKey(key) })
}

// isCursorKey reports whether a key is a mouse button or the wheel, while the cursor is free.
func (s *Scene[I]) isCursorKey(key render.Key) bool {
	return s.FreeCursor && key >= render.MouseLeft && key <= render.WheelDown
}

// KeyName returns the name of an action's first key, for a hint on screen. Under touch controls it returns the label of
// the action's button.
func (s *Scene[I]) KeyName(action string) string {
	if at := slices.IndexFunc(s.actions, func(a Action) bool { return a.Name == action }); at >= 0 && usesTouch() {
		return s.actions[at].label()
	}
	if keys := s.bound(action); len(keys) > 0 {
		return keys[0].String()
	}
	return render.KeyNone.String()
}

// Axis returns 1 while one action is down, -1 while the other is, and 0 for both or neither.
func (s *Scene[I]) Axis(positive, negative string) (value float64) {
	if s.Down(positive) {
		value++
	}
	if s.Down(negative) {
		value--
	}
	return value
}

// Move reads [MoveActions]: X is right and Y is forward, each -1, 0 or 1.
func (s *Scene[I]) Move() physics.Vec2 {
	return physics.Vec2{X: s.Axis("right", "left"), Y: s.Axis("forward", "back")}
}

// Cursor returns the point under a free cursor, in the picture on screen, on the level plane at a height.
func (s *Scene[I]) Cursor(height float64) physics.Vec3 {
	if s.frame == nil {
		return physics.Vec3{Z: height}
	}
	from, direction := s.frame.Unproject(s.Window.Input().Cursor())
	// A ray that misses the plane gives a far point in its direction.
	const far = 1 << 15
	distance := (height - from.Z) / direction.Z
	meetsPlane := distance >= 0 && distance < far
	if !meetsPlane {
		distance = far
	}
	point := from.AddScaled(direction, distance)
	point.Z = height
	return point
}

// Watched returns the entity to look from: the player's own or, for a spectator or in a demo, that of the player
// whom they have picked. It is zero if there is none.
func (s *Scene[I]) Watched() game.Entity {
	if self := s.Self(); !self.IsZero() {
		return self
	}
	var first game.Entity
	for e, controlled := range game.Each[components.Controlled](s) {
		if controlled.Player == s.watch {
			return e
		}
		first = cmp.Or(first, e)
	}
	return first
}

// watchNext picks the player so many places on.
func (s *Scene[I]) watchNext(by int) {
	var players []components.ID
	for _, controlled := range game.Each[components.Controlled](s) {
		if controlled.Player != 0 && !slices.Contains(players, controlled.Player) {
			players = append(players, controlled.Player)
		}
	}
	if count := len(players); count > 0 {
		current := max(slices.Index(players, s.watch), 0)
		s.watch = players[(current+by+count)%count]
	}
}

// FirstPerson returns the view from the eye of [Scene.Watched], with the player's field of view. It faces along
// aim, as the wire rounds it, if that entity is the player's own, and otherwise as the entity does.
func (s *Scene[I]) FirstPerson(aim physics.Angles) render.Camera {
	watched := s.Watched()
	camera := render.Camera{Position: s.Eye(watched), Angles: s.Aim(aim), FOV: 90}
	if pose, ok := s.Pose(watched); ok && watched != s.Self() {
		camera.Angles = pose.Angles
	}
	if s.config != nil {
		camera.FOV = s.config.FOV
	}

	// Zoom divides the tangent of half the angle.
	halfWidth := math.Tan(camera.FOV*math.Pi/360) / max(s.Zoom, 1)
	camera.FOV = math.Atan(halfWidth) * 360 / math.Pi
	return camera
}

// ThirdPerson is FirstPerson from the end of a boom. Aim shots with the same boom: see [game.World.Crosshair].
func (s *Scene[I]) ThirdPerson(aim physics.Angles, boom game.Boom) render.Camera {
	camera := s.FirstPerson(aim)
	camera.Position = s.BoomCamera(camera.Position, camera.Angles, boom)
	return camera
}

// Print adds a line to the console, as plain text whatever it holds.
func (s *Scene[I]) Print(text string) {
	if s.console != nil {
		s.console.Print(text)
	}
}

// Prompt lets the player type a line, as for chat. done is not called if the line is empty or cancelled.
func (s *Scene[I]) Prompt(label string, done func(text string)) {
	s.prompt = &prompt{label: label, done: done}
}
