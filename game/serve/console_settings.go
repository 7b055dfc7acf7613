package serve

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

// liveSettings can change during play, and so can the game's own.
var liveSettings = []string{"name", "max-players", "password", "map", "bots", "rejoin-window", "drain-limit", "log-level"}

func (h *host) set(out io.Writer, args []string) error {
	if len(args) > 1 && strings.EqualFold(args[0], "map") {
		return h.changeMap(out, args[1:])
	}
	return h.do(func() error {
		match := &h.settings.Match
		match.Bots = len(botsOf(h.state)) + h.waitingBots
		if len(args) == 0 {
			return h.settings.Write(out)
		}
		flag, err := h.settings.Find(args[0])
		if err != nil {
			return err
		}
		if key := flag.Name; len(args) > 1 {
			if !slices.Contains(liveSettings, key) && !h.settings.IsGames(key) {
				return fmt.Errorf("%s changes only with a restart: during play, set %s or a setting of the game's own", key, strings.Join(liveSettings, ", "))
			}
			if err := h.settings.Set(key, strings.Join(args[1:], " ")); err != nil {
				return err
			}
			h.state.Gate.Policy.ServerName = h.settings.Name()
			h.state.Roster.Limits.MaxPlayers = match.MaxPlayers
			h.state.Roster.Limits.RejoinWindow = match.RejoinWindow
			if err := h.setBots(match.Bots); err != nil {
				return err
			}
			h.log.Info("setting changed", "setting", key, "value", h.settings.Show(key))
		}
		_, err = fmt.Fprintln(out, flag.Name, "=", h.settings.Show(flag.Name))
		return err
	})
}

func (h *host) changeMap(out io.Writer, args []string) error {
	if len(args) == 0 {
		_, err := fmt.Fprintln(out, "the game's own maps:", strings.Join(h.rules.maps, ", "))
		return err
	}
	// A large map takes seconds to read, and the match plays on meanwhile.
	name := strings.Join(args, " ")
	source, err := h.state.World.Def.FindMap(name)
	if err != nil {
		return err
	}
	level, err := h.state.World.Def.LoadLevel(source)
	if err != nil {
		return err
	}
	for _, warning := range level.Map.Warnings {
		h.log.Warn("map", "map", level.Name, "warning", warning)
	}
	return h.do(func() error {
		h.state.SetLevel(level)
		h.settings.Match.Map = name
		h.log.Info("map changed", "map", level.Name)
		_, err := fmt.Fprintln(out, "playing", level.Name)
		return err
	})
}
