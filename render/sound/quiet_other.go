//go:build android || darwin || js || windows

package sound

// silenceDriverMessages has nothing to do: only ALSA prints its failures.
func silenceDriverMessages() {}
