package render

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

var keyNames = [keyCount]string{
	KeyNone:         "none",
	KeyA:            "a",
	KeyB:            "b",
	KeyC:            "c",
	KeyD:            "d",
	KeyE:            "e",
	KeyF:            "f",
	KeyG:            "g",
	KeyH:            "h",
	KeyI:            "i",
	KeyJ:            "j",
	KeyK:            "k",
	KeyL:            "l",
	KeyM:            "m",
	KeyN:            "n",
	KeyO:            "o",
	KeyP:            "p",
	KeyQ:            "q",
	KeyR:            "r",
	KeyS:            "s",
	KeyT:            "t",
	KeyU:            "u",
	KeyV:            "v",
	KeyW:            "w",
	KeyX:            "x",
	KeyY:            "y",
	KeyZ:            "z",
	Key0:            "0",
	Key1:            "1",
	Key2:            "2",
	Key3:            "3",
	Key4:            "4",
	Key5:            "5",
	Key6:            "6",
	Key7:            "7",
	Key8:            "8",
	Key9:            "9",
	KeyF1:           "f1",
	KeyF2:           "f2",
	KeyF3:           "f3",
	KeyF4:           "f4",
	KeyF5:           "f5",
	KeyF6:           "f6",
	KeyF7:           "f7",
	KeyF8:           "f8",
	KeyF9:           "f9",
	KeyF10:          "f10",
	KeyF11:          "f11",
	KeyF12:          "f12",
	KeySpace:        "space",
	KeyEnter:        "enter",
	KeyEscape:       "escape",
	KeyTab:          "tab",
	KeyBackspace:    "backspace",
	KeyInsert:       "insert",
	KeyDelete:       "delete",
	KeyHome:         "home",
	KeyEnd:          "end",
	KeyPageUp:       "pageup",
	KeyPageDown:     "pagedown",
	KeyUp:           "up",
	KeyDown:         "down",
	KeyLeft:         "left",
	KeyRight:        "right",
	KeyMinus:        "minus",
	KeyEqual:        "equal",
	KeyLeftBracket:  "leftbracket",
	KeyRightBracket: "rightbracket",
	KeyBackslash:    "backslash",
	KeySemicolon:    "semicolon",
	KeyApostrophe:   "apostrophe",
	KeyComma:        "comma",
	KeyPeriod:       "period",
	KeySlash:        "slash",
	KeyCapsLock:     "capslock",
	KeyPause:        "pause",
	KeyPrintScreen:  "printscreen",
	KeyGrave:        "grave",
	KeyISO:          "iso",
	KeyShift:        "shift",
	KeyRightShift:   "rightshift",
	KeyCtrl:         "ctrl",
	KeyRightCtrl:    "rightctrl",
	KeyAlt:          "alt",
	KeyRightAlt:     "rightalt",
	KeySuper:        "super",
	KeyRightSuper:   "rightsuper",
	KeyPad0:         "pad0",
	KeyPad1:         "pad1",
	KeyPad2:         "pad2",
	KeyPad3:         "pad3",
	KeyPad4:         "pad4",
	KeyPad5:         "pad5",
	KeyPad6:         "pad6",
	KeyPad7:         "pad7",
	KeyPad8:         "pad8",
	KeyPad9:         "pad9",
	KeyPadEnter:     "padenter",
	KeyPadPlus:      "padplus",
	KeyPadMinus:     "padminus",
	KeyPadStar:      "padstar",
	KeyPadSlash:     "padslash",
	KeyPadPeriod:    "padperiod",
	MouseLeft:       "mouse1",
	MouseRight:      "mouse2",
	MouseMiddle:     "mouse3",
	MouseBack:       "mouse4",
	MouseForward:    "mouse5",
	WheelUp:         "wheelup",
	WheelDown:       "wheeldown",
}
