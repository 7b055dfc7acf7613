package render

import "github.com/go-gl/glfw/v3.3/glfw"

// The keys. Store their names, not their numbers.
const (
	KeyNone Key = iota
	KeyA
	KeyB
	KeyC
	KeyD
	KeyE
	KeyF
	KeyG
	KeyH
	KeyI
	KeyJ
	KeyK
	KeyL
	KeyM
	KeyN
	KeyO
	KeyP
	KeyQ
	KeyR
	KeyS
	KeyT
	KeyU
	KeyV
	KeyW
	KeyX
	KeyY
	KeyZ
	Key0
	Key1
	Key2
	Key3
	Key4
	Key5
	Key6
	Key7
	Key8
	Key9
	KeyF1
	KeyF2
	KeyF3
	KeyF4
	KeyF5
	KeyF6
	KeyF7
	KeyF8
	KeyF9
	KeyF10
	KeyF11
	KeyF12
	KeySpace
	KeyEnter
	KeyEscape
	KeyTab
	KeyBackspace
	KeyInsert
	KeyDelete
	KeyHome
	KeyEnd
	KeyPageUp
	KeyPageDown
	KeyUp
	KeyDown
	KeyLeft
	KeyRight
	KeyMinus
	KeyEqual
	KeyLeftBracket
	KeyRightBracket
	KeyBackslash
	KeySemicolon
	KeyApostrophe
	KeyComma
	KeyPeriod
	KeySlash
	KeyCapsLock
	KeyPause
	KeyPrintScreen
	KeyGrave
	KeyISO // beside the left shift key, on keyboards that have it
	KeyShift
	KeyRightShift
	KeyCtrl
	KeyRightCtrl
	KeyAlt
	KeyRightAlt
	KeySuper
	KeyRightSuper
	KeyPad0
	KeyPad1
	KeyPad2
	KeyPad3
	KeyPad4
	KeyPad5
	KeyPad6
	KeyPad7
	KeyPad8
	KeyPad9
	KeyPadEnter
	KeyPadPlus
	KeyPadMinus
	KeyPadStar
	KeyPadSlash
	KeyPadPeriod
	MouseLeft
	MouseRight
	MouseMiddle
	MouseBack
	MouseForward
	WheelUp
	WheelDown
	keyCount
)

var keyTable = [keyCount]struct {
	name string
	code glfw.Key
}{
	KeyNone:         {"none", 0},
	KeyA:            {"a", glfw.KeyA},
	KeyB:            {"b", glfw.KeyB},
	KeyC:            {"c", glfw.KeyC},
	KeyD:            {"d", glfw.KeyD},
	KeyE:            {"e", glfw.KeyE},
	KeyF:            {"f", glfw.KeyF},
	KeyG:            {"g", glfw.KeyG},
	KeyH:            {"h", glfw.KeyH},
	KeyI:            {"i", glfw.KeyI},
	KeyJ:            {"j", glfw.KeyJ},
	KeyK:            {"k", glfw.KeyK},
	KeyL:            {"l", glfw.KeyL},
	KeyM:            {"m", glfw.KeyM},
	KeyN:            {"n", glfw.KeyN},
	KeyO:            {"o", glfw.KeyO},
	KeyP:            {"p", glfw.KeyP},
	KeyQ:            {"q", glfw.KeyQ},
	KeyR:            {"r", glfw.KeyR},
	KeyS:            {"s", glfw.KeyS},
	KeyT:            {"t", glfw.KeyT},
	KeyU:            {"u", glfw.KeyU},
	KeyV:            {"v", glfw.KeyV},
	KeyW:            {"w", glfw.KeyW},
	KeyX:            {"x", glfw.KeyX},
	KeyY:            {"y", glfw.KeyY},
	KeyZ:            {"z", glfw.KeyZ},
	Key0:            {"0", glfw.Key0},
	Key1:            {"1", glfw.Key1},
	Key2:            {"2", glfw.Key2},
	Key3:            {"3", glfw.Key3},
	Key4:            {"4", glfw.Key4},
	Key5:            {"5", glfw.Key5},
	Key6:            {"6", glfw.Key6},
	Key7:            {"7", glfw.Key7},
	Key8:            {"8", glfw.Key8},
	Key9:            {"9", glfw.Key9},
	KeyF1:           {"f1", glfw.KeyF1},
	KeyF2:           {"f2", glfw.KeyF2},
	KeyF3:           {"f3", glfw.KeyF3},
	KeyF4:           {"f4", glfw.KeyF4},
	KeyF5:           {"f5", glfw.KeyF5},
	KeyF6:           {"f6", glfw.KeyF6},
	KeyF7:           {"f7", glfw.KeyF7},
	KeyF8:           {"f8", glfw.KeyF8},
	KeyF9:           {"f9", glfw.KeyF9},
	KeyF10:          {"f10", glfw.KeyF10},
	KeyF11:          {"f11", glfw.KeyF11},
	KeyF12:          {"f12", glfw.KeyF12},
	KeySpace:        {"space", glfw.KeySpace},
	KeyEnter:        {"enter", glfw.KeyEnter},
	KeyEscape:       {"escape", glfw.KeyEscape},
	KeyTab:          {"tab", glfw.KeyTab},
	KeyBackspace:    {"backspace", glfw.KeyBackspace},
	KeyInsert:       {"insert", glfw.KeyInsert},
	KeyDelete:       {"delete", glfw.KeyDelete},
	KeyHome:         {"home", glfw.KeyHome},
	KeyEnd:          {"end", glfw.KeyEnd},
	KeyPageUp:       {"pageup", glfw.KeyPageUp},
	KeyPageDown:     {"pagedown", glfw.KeyPageDown},
	KeyUp:           {"up", glfw.KeyUp},
	KeyDown:         {"down", glfw.KeyDown},
	KeyLeft:         {"left", glfw.KeyLeft},
	KeyRight:        {"right", glfw.KeyRight},
	KeyMinus:        {"minus", glfw.KeyMinus},
	KeyEqual:        {"equal", glfw.KeyEqual},
	KeyLeftBracket:  {"leftbracket", glfw.KeyLeftBracket},
	KeyRightBracket: {"rightbracket", glfw.KeyRightBracket},
	KeyBackslash:    {"backslash", glfw.KeyBackslash},
	KeySemicolon:    {"semicolon", glfw.KeySemicolon},
	KeyApostrophe:   {"apostrophe", glfw.KeyApostrophe},
	KeyComma:        {"comma", glfw.KeyComma},
	KeyPeriod:       {"period", glfw.KeyPeriod},
	KeySlash:        {"slash", glfw.KeySlash},
	KeyCapsLock:     {"capslock", glfw.KeyCapsLock},
	KeyPause:        {"pause", glfw.KeyPause},
	KeyPrintScreen:  {"printscreen", glfw.KeyPrintScreen},
	KeyGrave:        {"grave", glfw.KeyGraveAccent},
	KeyISO:          {"iso", glfw.KeyWorld1},
	KeyShift:        {"shift", glfw.KeyLeftShift},
	KeyRightShift:   {"rightshift", glfw.KeyRightShift},
	KeyCtrl:         {"ctrl", glfw.KeyLeftControl},
	KeyRightCtrl:    {"rightctrl", glfw.KeyRightControl},
	KeyAlt:          {"alt", glfw.KeyLeftAlt},
	KeyRightAlt:     {"rightalt", glfw.KeyRightAlt},
	KeySuper:        {"super", glfw.KeyLeftSuper},
	KeyRightSuper:   {"rightsuper", glfw.KeyRightSuper},
	KeyPad0:         {"pad0", glfw.KeyKP0},
	KeyPad1:         {"pad1", glfw.KeyKP1},
	KeyPad2:         {"pad2", glfw.KeyKP2},
	KeyPad3:         {"pad3", glfw.KeyKP3},
	KeyPad4:         {"pad4", glfw.KeyKP4},
	KeyPad5:         {"pad5", glfw.KeyKP5},
	KeyPad6:         {"pad6", glfw.KeyKP6},
	KeyPad7:         {"pad7", glfw.KeyKP7},
	KeyPad8:         {"pad8", glfw.KeyKP8},
	KeyPad9:         {"pad9", glfw.KeyKP9},
	KeyPadEnter:     {"padenter", glfw.KeyKPEnter},
	KeyPadPlus:      {"padplus", glfw.KeyKPAdd},
	KeyPadMinus:     {"padminus", glfw.KeyKPSubtract},
	KeyPadStar:      {"padstar", glfw.KeyKPMultiply},
	KeyPadSlash:     {"padslash", glfw.KeyKPDivide},
	KeyPadPeriod:    {"padperiod", glfw.KeyKPDecimal},
	MouseLeft:       {"mouse1", 0},
	MouseRight:      {"mouse2", 0},
	MouseMiddle:     {"mouse3", 0},
	MouseBack:       {"mouse4", 0},
	MouseForward:    {"mouse5", 0},
	WheelUp:         {"wheelup", 0},
	WheelDown:       {"wheeldown", 0},
}
