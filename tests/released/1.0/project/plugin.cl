/* tulle-plugin {"version": 1, "kind": "force", "parameters": [
       {"name": "rate", "unit": "m/s²", "minimum": 0, "maximum": 100, "initial": 1}]} */

float3 compute(const tulle_particles *particles, int index, const tulle_parameters *parameters)
{
    return (float3)(0, tulle_particle_at(particles, index).mass * parameters->rate, 0);
}
