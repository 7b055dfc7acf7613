package access

import (
	"bytes"
	"errors"
	"fmt"
	"time"

	"github.com/pelletier/go-toml/v2"

	"github.com/hindsight/hindsight/internal/plumbing/tomltext"

	"github.com/hindsight/hindsight/netsync"
)

const banFileVersion = 1

type banFile struct {
	Version int         `toml:"version"`
	Bans    []storedBan `toml:"ban,omitempty"`
}

type storedBan struct {
	Address string    `toml:"address"`
	Until   time.Time `toml:"until,omitempty"`
	Reason  string    `toml:"reason,omitempty"`
}

func encodeBans(list []Ban) []byte {
	file := banFile{Version: banFileVersion}
	for _, ban := range list {
		file.Bans = append(file.Bans, storedBan{ban.Range.String(), ban.Until, ban.Reason})
	}
	data, err := toml.Marshal(file)
	if err != nil {
		panic(err) // the file is plain data
	}
	return data
}

func decodeBans(data []byte) ([]Ban, error) {
	var file banFile
	err := toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(&file)

	// A newer file may hold anything, so its version is then the thing to report.
	newer := file.Version > banFileVersion
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok && !newer {
		line, _ := syntax.Position()
		cause := tomltext.Mend(syntax.Error(), data, line)
		return nil, fmt.Errorf("line %d: %+.200q; each [[ban]] has an address, and may have until and reason", line, cause)
	}
	switch {
	case err != nil && !newer:
		return nil, err
	case file.Version == 0:
		return nil, fmt.Errorf("it does not start with version = %d; delete the file to have no bans", banFileVersion)
	case file.Version != banFileVersion:
		return nil, fmt.Errorf("it is of version %d, and this server reads version %d", file.Version, banFileVersion)
	case len(file.Bans) > maxBans:
		return nil, fmt.Errorf("it holds %d bans, and the limit is %d", len(file.Bans), maxBans)
	}

	list := make([]Ban, len(file.Bans))
	for i, stored := range file.Bans {
		banned, err := ParseRange(stored.Address)
		if err != nil {
			return nil, fmt.Errorf("ban %d: %w", i+1, err)
		}
		list[i] = Ban{banned, stored.Until, netsync.NewText(stored.Reason).String()}
	}
	return list, nil
}
