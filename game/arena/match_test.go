package arena

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
)

func ask[T any](t *testing.T, p *player, request T) {
	t.Helper()
	if err := game.Ask(p, request); err != nil {
		t.Fatal(err)
	}
}

func TestFragLimitEndsTheMatch(t *testing.T) {
	g := yard()
	m := start(t, g, game.ServerConfig{}, "loadout=all", "frag-limit=1")
	players := lineUp(m, Railgun, 0, 300)
	winner := players[0]
	loser := players[1]
	feed := collect[Killed](loser)
	click(m, time.Second, winner)
	equal(t, "kill feed", only(t, feed).Value, Killed{Killer: winner.Player().ID, Victim: loser.Player().ID, Body: loser.ID(loser.Self()), Weapon: Railgun, Head: true})
	equal(t, "winner", game.Single[Match](loser).Winner, winner.Player().ID)
	equal(t, "between matches", BetweenMatches(m.Server), true)
	equal(t, "frags", Frags(m.Server), 1)

	before := winner.origin()
	shots := collect[Fired](winner)
	winner.input = Input{Forward: 1, Fire: held}
	m.Run(3 * time.Second)
	equal(t, "place in the intermission", winner.origin(), before)
	equal(t, "shots in the intermission", len(*shots), 0)
	winner.input = Input{}
	m.Run(intermission)
	equal(t, "between matches", BetweenMatches(m.Server), false)
	equal(t, "the next match's score", winner.score(), Score{})
	equal(t, "the loser is dead", own[Fighter](loser).Dead, false)
}

func TestTimeLimitRotatesMaps(t *testing.T) {
	broken := filepath.Join(t.TempDir(), "broken.map")
	if err := os.WriteFile(broken, []byte("{ {"), 0o600); err != nil {
		t.Fatal(err)
	}
	for rotation, complaints := range map[string]int{"": 0, "foundry, " + broken + ", skyline": 1} {
		g := New()
		chat := new([]game.Event[Said])
		// A script would miss what arrives while a map loads.
		g.Client.Add("Listen", func(c *game.Client[Input]) { *chat = slices.AppendSeq(*chat, game.Events[Said](c)) })
		m := start(t, g, game.ServerConfig{}, "time-limit=2s", "maps="+rotation)
		p := enter(m, transport.Link{})
		turns := followTurns(p)
		for _, name := range []string{"skyline", "foundry"} {
			m.Run(2*time.Second + intermission + time.Second/4)
			equal(t, "the client's map", p.Map().Name, name)
		}
		equal(t, "turns to face a spawn", len(*turns), 3)
		equal(t, "complaints of the broken map", len(*chat), complaints)
	}
}

func TestTeamDeathmatch(t *testing.T) {
	m := start(t, yard(), game.ServerConfig{}, "mode=team-deathmatch", "loadout=all", "frag-limit=1")
	players := lineUp(m, MachineGun, 0, 200, -200)
	for i, team := range []Team{Red, Blue, Red} {
		equal(t, "team", TeamOf(players[i], players[i].Self()), team)
	}
	players[0].aimAt(-200, 0, 30)
	click(m, time.Second/2, players[0])
	equal(t, "a friend's health", own[Vitals](players[2]).Health, fullPoints)
	players[0].aimAt(200, 0, 30)
	click(m, time.Second/2, players[0])
	equal(t, "an enemy's health", own[Vitals](players[1]).Health, fullPoints-teamBulletPoints)
	players[0].input.Weapon = Railgun
	m.Run(time.Second)
	click(m, time.Second/2, players[0])
	match := game.Single[Match](players[1])
	equal(t, "team frags", match.TeamFrags, [...]int32{Red: 1, Blue: 0})
	equal(t, "winning team", match.WinningTeam, Red)
}

func TestModeAndLoadoutChangeDuringPlay(t *testing.T) {
	g := yard(entity("item_health", "origin=200 0 16"))
	m := start(t, g, game.ServerConfig{})
	p := enter(m, badLink)
	for _, test := range []struct {
		setting string
		owned   uint16
		items   int
	}{
		{"loadout=normal", 1<<Gauntlet | 1<<MachineGun, 1}, {"loadout=machinegun", 1 << MachineGun, 0},
		{"loadout=all", 1<<weaponCount - 2, 1}, {"mode=instagib", 1<<Gauntlet | 1<<Railgun, 0},
	} {
		set(t, g, test.setting)
		m.Run(2 * time.Second)
		items := 0
		for range game.Each[Item](p) {
			items++
		}
		equal(t, test.setting+": items", items, test.items)
		equal(t, test.setting+": weapons", game.Get[Arsenal](p, p.Self()).Owned, test.owned)
	}
}

func TestBadSettingsChangeNothing(t *testing.T) {
	g := New()
	for name, texts := range map[string][]string{
		"mode": {"", "ctf"}, "loadout": {"none"}, "frag-limit": {"-1", "1.5", "99999999999"}, "bot-skill": {"0", "6"},
		"time-limit": {"ten", "-1m", "25h", "1ms"}, "maps": {"foundry,nowhere", "nowhere.pk3:yard", "."},
	} {
		value := setting(t, g, name).Value
		before := value.String()
		for _, text := range texts {
			if value.Set(text) == nil || value.String() != before {
				t.Errorf("%s=%q was taken", name, text)
			}
		}
		if err := value.Set(before); err != nil {
			t.Errorf("%s refuses its own default: %v", name, err)
		}
	}
}

func TestRespawnIsAwayFromEnemies(t *testing.T) {
	m := start(t, yard(entity("info_player_deathmatch", "origin=900 400 25", "angle=180")), game.ServerConfig{}, "mode=instagib")
	players := lineUp(m, NoWeapon, 50, 300)
	victim := players[1]
	life := own[components.Transform](victim).Life
	turns := followTurns(victim)
	spawns := collect[Respawned](victim)
	click(m, time.Second/2, players[0])
	victim.input.Fire = held
	m.Run(time.Second / 2)
	equal(t, "dead before the shortest wait", own[Fighter](victim).Dead, true)
	m.Run(time.Second)
	spawn := only(t, spawns).Value
	equal(t, "spawn", [2]float64{spawn.At.X, spawn.At.Y}, [2]float64{900, 400})
	equal(t, "the host's turn", (*turns)[len(*turns)-1], spawn.Yaw)
	equal(t, "the way to face", max(spawn.Yaw, -spawn.Yaw), 180)
	equal(t, "life", own[components.Transform](victim).Life, life+1)
}

func TestHazards(t *testing.T) {
	for hazard, test := range map[Hazard]struct {
		entity  string
		forward float64
	}{
		Burned:  {entity("trigger_hurt", "dmg=10", brush("trigger", 100, -64, 0, 1000, 64, 32)), 1},
		Fell:    {"", -1},
		Crushed: {entity("func_door", "angle=-2", "lip=0", "wait=10", block(-64, -64, 64, 64, 64, 120)), 0},
	} {
		m := start(t, yard(test.entity), game.ServerConfig{})
		p := enter(m, badLink)
		feed := collect[Killed](p)
		p.input.Forward = test.forward
		m.RunUntil(5*time.Second, func() bool { return len(*feed) > 0 })
		equal(t, "death", only(t, feed).Value, Killed{Killer: p.Player().ID, Victim: p.Player().ID, Body: p.ID(p.Self()), Hazard: hazard})
		equal(t, "score", p.score(), Score{Frags: -1, Deaths: 1})
		m.RunUntil(longestDeath, func() bool { return !own[Fighter](p).Dead })
	}
}

func TestPushIntoTheVoidIsAFrag(t *testing.T) {
	m := start(t, yard(), game.ServerConfig{}, "loadout=all")
	players := lineUp(m, Gauntlet, -460, -505)
	players[0].aimAt(-505, 0, 30)
	click(m, 3*time.Second, players[0])
	equal(t, "score", players[0].score(), Score{Frags: 1})
}

func TestArmourTakesTwoThirds(t *testing.T) {
	vitals := Vitals{Health: 100, Armour: 50}
	vitals.absorb(30)
	equal(t, "with armour to spare", vitals, Vitals{Health: 90, Armour: 30})
	vitals.absorb(90)
	equal(t, "past the armour", vitals, Vitals{Health: 30})
}

func TestAnItemGoesToOnePlayerAndReturns(t *testing.T) {
	m := start(t, yard(entity("item_armor_combat", "origin=200 0 16")), game.ServerConfig{})
	players := lineUp(m, NoWeapon, 0, 400)
	first, second := players[0], players[1]
	taken := collect[PickedUp](second)
	first.stand(170, 0)
	m.Run(20 * time.Millisecond)
	second.stand(230, 0)
	m.Run(2 * time.Second)
	equal(t, "armour", [2]int16{own[Vitals](first).Armour, game.Get[Vitals](second, second.Self()).Armour}, [2]int16{50, 0})
	equal(t, "taker", only(t, taken).Value.Body, first.ID(first.Self()))
	first.stand(0, 0)
	m.Run(22 * time.Second)
	equal(t, "armour before its return", own[Vitals](second).Armour, 0)
	m.Run(2 * time.Second)
	equal(t, "armour after its return", own[Vitals](second).Armour, 50)
}

func TestChat(t *testing.T) {
	m := start(t, yard(), game.ServerConfig{}, "mode=team-deathmatch")
	talker := enterAs(m, gametest.JoinConfig{ClientConfig: game.ClientConfig{Name: "talker"}, Link: badLink})
	own := collect[Said](talker)
	enemy := collect[Said](enter(m, badLink))
	friend := collect[Said](enter(m, badLink))
	ask(t, talker, Say{Text: netsync.Text{'g', 'o', 0x1b}, TeamOnly: true})
	ask(t, talker, Say{Text: netsync.NewText("  ")})
	m.Run(time.Second)
	equal(t, "team chat", only(t, friend).Value, Said{Player: talker.Player().ID, Name: netsync.NewName("talker"), Text: netsync.NewText("go?"), TeamOnly: true})
	equal(t, "lines that the enemy heard", len(*enemy), 0)
	m.Run(chatPeriod)
	for range 10 {
		ask(t, talker, Say{Text: netsync.NewText("hello")})
	}
	m.Run(2 * time.Second)
	equal(t, "lines of a flood", len(*enemy), chatBurst)
	equal(t, "who answers a flood", (*own)[len(*own)-1].Value.Player, 0)
}

func TestSpectatingAndChoosingATeam(t *testing.T) {
	m := start(t, yard(), game.ServerConfig{Bots: 1}, "mode=team-deathmatch")
	p := enter(m, badLink)
	ask(t, p, ChooseSide{Spectate: true})
	ask(t, p, ChooseSide{Team: Red}) // too soon
	m.Run(sidePeriod + time.Second)
	bodies := 0
	for range game.Each[Fighter](p) {
		bodies++
	}
	equal(t, "bodies that a spectator sees", bodies, 1)
	equal(t, "a spectator has no body", p.Self().IsZero(), true)
	equal(t, "spectating", game.Get[Score](p, p.Player().Entity).Spectating, true)
	ask(t, p, ChooseSide{Team: Red})
	m.Run(time.Second)
	equal(t, "team", TeamOf(p, p.Self()), Red)
}

func TestScoreSurvivesARejoin(t *testing.T) {
	m := start(t, yard(), game.ServerConfig{}, "mode=instagib")
	p := lineUp(m, NoWeapon, 0, 300)[0]
	click(m, time.Second, p)
	p.SetLink(transport.Symmetric(transport.Conditions{Loss: 1}, 1))
	m.RunUntil(time.Minute, func() bool { return countPlayers(m.Server) == 1 })
	back := enterAs(m, gametest.JoinConfig{ClientConfig: game.ClientConfig{RejoinKey: p.RejoinKey()}})
	m.Run(time.Second)
	equal(t, "score", *game.Get[Score](back, back.Player().Entity), Score{Frags: 1, Damage: 100, AccuracyPercent: 100})
	equal(t, "it has no body", back.Self().IsZero(), false)
}
