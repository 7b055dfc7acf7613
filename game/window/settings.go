package window

import (
	"log/slog"
	"math"
	"slices"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/window/internal/config"
	"github.com/hindsight/hindsight/game/window/internal/host"
	"github.com/hindsight/hindsight/render"
)

// option returns a setting that is known to exist.
func (a *app[I]) option(key string) config.Option {
	option, err := a.settings.Option(key)
	if err != nil {
		panic(err)
	}
	return option
}

// changed takes the result of changing a setting or a binding. On success it applies the change and marks it for saving.
func (a *app[I]) changed(err error) error {
	if err == nil {
		a.settingsChanged = true
		a.applySettings()
	}
	return err
}

// openLibrary fails only for the folder of the flag. A stored one may have gone since, and must not stop the game.
func (a *app[I]) openLibrary(log *slog.Logger) (host.Library, error) {
	if a.flags.maps != "" || inPage {
		return host.OpenLibrary(a.flags.maps, log)
	}
	library, err := host.OpenLibrary(a.settings.MapFolder, log)
	if err != nil {
		a.console.Printf("%v: choose another in Settings > Player", err)
	}
	return library, nil
}

func (a *app[I]) saveSettings() {
	if !a.settingsChanged {
		return
	}
	a.settingsChanged = false
	if err := a.settings.Save(); err != nil {
		a.console.Print(err.Error())
		a.menu.Notice = err.Error()
	}
}

func (a *app[I]) applySettings() {
	s := a.settings
	a.host.Config.Name = s.Name
	a.host.Config.Tuning = s.Tuning
	if a.scene.Client != nil && a.host.Demo == nil {
		tuning := s.Tuning
		if a.trial.uncompensated {
			tuning.OptOut = math.MaxUint32
		}
		a.scene.Tune(tuning)
		a.state().Session.Rename(s.Name)
		a.state().Predicted.Preferences.DebugShots = s.Hitboxes && a.window != nil
	}

	if a.window == nil {
		return
	}
	a.showTouchControls()
	a.scene.Sound.SetVolume(s.Volume)
	a.window.SetMaxFPS(s.MaxFPS)
	a.window.SetQuality(render.Quality(slices.Index(config.Qualities, s.Quality)))
	a.window.SetVSync(s.VSync)
	a.window.SetFullscreen(s.Fullscreen)

	profiling := a.clientTimings.Profiler != nil
	if a.scene.Client != nil && s.Timings != profiling {
		a.profile(s.Timings)
	}
}

// profile starts or stops timing the client, and the server if it is in this process.
func (a *app[I]) profile(on bool) {
	a.scene.SetProfiler(a.clientTimings.Start(on, a.now))
	a.host.Between(func(s *game.Server) {
		profiler := a.serverTimings.Start(on && s != nil, a.now)
		if s != nil {
			s.SetProfiler(profiler)
		}
	})
}
