//go:build !android && !darwin && !js && !windows

package sound

/*
#cgo pkg-config: alsa
#include <alsa/asoundlib.h>

static void ignore(const char *file, int line, const char *function, int err, const char *format, ...) {}
static void silence(void) { snd_lib_error_set_handler(ignore); }
*/
import "C"

// silenceDriverMessages stops ALSA printing a line for each device that it tries.
func silenceDriverMessages() { C.silence() }
