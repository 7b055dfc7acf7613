package tick

import (
	"github.com/hindsight/hindsight/internal/server/relevancy"
)

// SurveyAudiences notes what decides who is sent each entity. The rules themselves are in package relevancy.
func SurveyAudiences(rules *relevancy.Rules) func() { return rules.Survey }
