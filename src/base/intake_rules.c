#include "base/intake_rules.h"

static _Thread_local enum intake_rules in_force = INTAKE_CURRENT;

enum intake_rules tl_set_intake_rules(enum intake_rules rules)
{
    enum intake_rules before = in_force;
    in_force = rules;
    return before;
}

enum intake_rules tl_intake_rules(void)
{
    return in_force;
}
