#include "base/intake_rules.h"

static _Thread_local enum intake_rules in_force = INTAKE_CURRENT;

enum intake_rules tl_set_intake_rules(enum intake_rules rules)
{
    enum intake_rules before = in_force;
    in_force = rules;
    return before;
}

bool tl_reads_as_1_0(void)
{
    return in_force == INTAKE_OF_1_0;
}
