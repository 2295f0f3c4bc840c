//! Arbitrary units, valid or not.

use opline_bytecode::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde::de::DeserializeOwned;

pub fn seeded() -> ProptestConfig {
    let config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    if config.rng_seed == RngSeed::Random { ProptestConfig { rng_seed: RngSeed::Fixed(0), ..config } } else { config }
}

/// Decodes small random numbers, which reaches every variant and field without listing them here.
fn several<T: DeserializeOwned + std::fmt::Debug>(attempts: usize) -> impl Strategy<Value = Vec<T>> {
    let bytes = (prop_oneof![0..16_u8, 0..100_u8], vec(prop_oneof![4 => 0..2_u8, 1 => 0..16_u8], 40));
    vec(bytes, 0..attempts).prop_map(|attempts| {
        let decode = |(variant, fields): (u8, Vec<u8>)| {
            bincode::serde::decode_from_slice(&[vec![variant], fields].concat(), bincode::config::standard()).ok()
        };
        attempts.into_iter().filter_map(decode).map(|(value, _)| value).collect()
    })
}

pub fn unit() -> impl Strategy<Value = Unit> {
    let contents = (several(8), several(2), several(4), several::<ConstExpr>(4), vec(any::<u8>(), 0..8), any::<u64>());
    contents.prop_map(|(mut instructions, regions, literals, values, text, bits)| {
        instructions.push(crate::RETURN);
        let mut unit = crate::script(instructions, regions);
        let body = &mut unit.bodies[0];
        body.variables.push(text.clone().into());
        body.literals.extend([Literal::String(text.into()), Literal::Float(bits), Literal::Int(bits as i64)]);
        body.literals.extend::<Vec<Literal>>(literals);
        let constant = |value| ConstantDecl { name: "C".into(), value, annotations: Annotations::default() };
        unit.outline.constants = values.into_iter().map(constant).collect();
        unit
    })
}
