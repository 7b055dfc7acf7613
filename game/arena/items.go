package arena

import (
	"time"
)

// ItemKind is what an item gives.
type ItemKind uint8

// The kinds of item.
const (
	WeaponItem ItemKind = iota
	AmmoItem
	SmallHealth
	MediumHealth
	LargeHealth
	MegaHealth
	ArmourShard
	LightArmour
	HeavyArmour
)

// Item is on something to pick up. Once taken, it is away until BackTick.
type Item struct {
	Kind ItemKind `net:"range=0:8"`
	// Weapon is that of a WeaponItem or an AmmoItem.
	Weapon   Weapon `net:"range=0:8"`
	BackTick int64
	// Spot is its index in the map's Items.
	Spot uint16
}

var itemSpecs = [...]struct {
	name           string
	health, armour int16
	limit          int16
	absence        time.Duration
}{
	WeaponItem:   {name: "weapon", absence: 5 * time.Second},
	AmmoItem:     {name: "ammunition", absence: 40 * time.Second},
	SmallHealth:  {name: "5 health", health: 5, limit: mostPoints, absence: 35 * time.Second},
	MediumHealth: {name: "25 health", health: 25, limit: fullPoints, absence: 35 * time.Second},
	LargeHealth:  {name: "50 health", health: 50, limit: fullPoints, absence: 35 * time.Second},
	MegaHealth:   {name: "mega health", health: 100, limit: mostPoints, absence: 35 * time.Second},
	ArmourShard:  {name: "armour shard", armour: 5, limit: mostPoints, absence: 25 * time.Second},
	LightArmour:  {name: "light armour", armour: 50, limit: mostPoints, absence: 25 * time.Second},
	HeavyArmour:  {name: "heavy armour", armour: 100, limit: mostPoints, absence: 25 * time.Second},
}

// String returns the kind's name in lower case.
func (k ItemKind) String() string { return itemSpecs[int(k)%len(itemSpecs)].name }

// itemClasses gives the item for each class in a map. Weapons that the arena lacks become the nearest that it has.
var itemClasses = map[string]Item{
	"weapon_machinegun":      {Weapon: MachineGun},
	"weapon_chaingun":        {Weapon: MachineGun},
	"weapon_shotgun":         {Weapon: Shotgun},
	"weapon_supershotgun":    {Weapon: Shotgun},
	"weapon_grenadelauncher": {Weapon: GrenadeLauncher},
	"weapon_prox_launcher":   {Weapon: GrenadeLauncher},
	"weapon_rocketlauncher":  {Weapon: RocketLauncher},
	"weapon_bfg":             {Weapon: RocketLauncher},
	"weapon_lightning":       {Weapon: LightningGun},
	"weapon_railgun":         {Weapon: Railgun},
	"weapon_plasmagun":       {Weapon: PlasmaGun},
	"weapon_nailgun":         {Weapon: PlasmaGun},
	"weapon_supernailgun":    {Weapon: PlasmaGun},
	"ammo_bullets":           {Kind: AmmoItem, Weapon: MachineGun},
	"ammo_belt":              {Kind: AmmoItem, Weapon: MachineGun},
	"ammo_shells":            {Kind: AmmoItem, Weapon: Shotgun},
	"item_shells":            {Kind: AmmoItem, Weapon: Shotgun},
	"ammo_grenades":          {Kind: AmmoItem, Weapon: GrenadeLauncher},
	"ammo_mines":             {Kind: AmmoItem, Weapon: GrenadeLauncher},
	"ammo_rockets":           {Kind: AmmoItem, Weapon: RocketLauncher},
	"ammo_bfg":               {Kind: AmmoItem, Weapon: RocketLauncher},
	"item_rockets":           {Kind: AmmoItem, Weapon: RocketLauncher},
	"ammo_lightning":         {Kind: AmmoItem, Weapon: LightningGun},
	"item_cells":             {Kind: AmmoItem, Weapon: LightningGun},
	"ammo_slugs":             {Kind: AmmoItem, Weapon: Railgun},
	"ammo_cells":             {Kind: AmmoItem, Weapon: PlasmaGun},
	"ammo_nails":             {Kind: AmmoItem, Weapon: PlasmaGun},
	"item_spikes":            {Kind: AmmoItem, Weapon: PlasmaGun},
	"item_health_small":      {Kind: SmallHealth},
	"item_health":            {Kind: MediumHealth},
	"item_health_large":      {Kind: LargeHealth},
	"item_health_mega":       {Kind: MegaHealth},
	"item_armor_shard":       {Kind: ArmourShard},
	"item_armor_combat":      {Kind: LightArmour},
	"item_armor1":            {Kind: LightArmour},
	"item_armor_body":        {Kind: HeavyArmour},
	"item_armor2":            {Kind: HeavyArmour},
	"item_armorinv":          {Kind: HeavyArmour},
}

// useful reports whether taking the item would change anything.
func (item *Item) useful(vitals *Vitals, arsenal *Arsenal) bool {
	switch spec := &itemSpecs[item.Kind]; {
	case spec.health > 0:
		return vitals.Health < spec.limit
	case spec.armour > 0:
		return vitals.Armour < spec.limit
	case item.Kind == WeaponItem && !arsenal.Has(item.Weapon):
		return true
	}
	return arsenal.Ammo[item.Weapon] != Endless && arsenal.Ammo[item.Weapon] < mostAmmo
}

// give hands over a useful item. A new weapon is taken in hand if it is better and the trigger is not held.
func (item *Item) give(vitals *Vitals, arsenal *Arsenal, firing bool) {
	spec := &itemSpecs[item.Kind]
	weapon := &weapons[item.Weapon]
	ammo := &arsenal.Ammo[item.Weapon]
	switch {
	case spec.health > 0:
		vitals.Health = min(vitals.Health+spec.health, spec.limit)
	case spec.armour > 0:
		vitals.Armour = min(vitals.Armour+spec.armour, spec.limit)
	case item.Kind == AmmoItem:
		*ammo = min(*ammo+weapon.boxRounds, mostAmmo)
	default:
		if !arsenal.Has(item.Weapon) && !firing && weapon.rank > weapons[arsenal.Next].rank {
			arsenal.Next = item.Weapon
		}
		// A weapon returns quickly, so it tops the ammunition up to its own load, and beyond that adds one round.
		arsenal.give(item.Weapon, min(max(*ammo+1, weapon.rounds), mostAmmo))
	}
}
