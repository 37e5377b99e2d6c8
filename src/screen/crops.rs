//! Runs a small network on many crops.

use std::collections::HashMap;

use rayon::prelude::*;
use rten::Model;
use rten_tensor::{NdTensor, NdTensorView};

use crate::{Error, network::failed};

/// Crops in one run of the network.
const BATCH: usize = 16;

/// The network's logits for each crop. `planes` makes a crop into the network's input, which has this `shape`.
pub(super) fn logits(
    network: &Model,
    shape: [usize; 3],
    crops: &[&[u8]],
    planes: impl Fn(&[u8]) -> Vec<f32> + Sync,
) -> Result<Vec<Vec<f32>>, Error> {
    // The rows of a table repeat their icons and controls.
    let mut distinct = crops.to_vec();
    distinct.sort_unstable();
    distinct.dedup();
    let run = |batch: &[&[u8]]| -> Result<Vec<Vec<f32>>, Error> {
        let input: Vec<f32> = batch.iter().flat_map(|crop| planes(crop)).collect();
        let input = NdTensorView::from_data([batch.len(), shape[0], shape[1], shape[2]], &input[..]);
        let output = NdTensor::<f32, 2>::try_from(network.run_one(input.into(), None).map_err(failed)?);
        let output = output.map_err(failed)?.into_data();
        Ok(output.chunks(output.len() / batch.len()).map(<[f32]>::to_vec).collect())
    };
    let answers = distinct.par_chunks(BATCH).map(run).collect::<Result<Vec<_>, _>>()?;
    let answers: HashMap<&[u8], Vec<f32>> = distinct.into_iter().zip(answers.concat()).collect();
    Ok(crops.iter().map(|crop| answers[crop].clone()).collect())
}

/// The index of the largest logit, and its probability.
pub(super) fn likeliest(logits: &[f32]) -> (usize, f32) {
    let best = (0..logits.len()).max_by(|&a, &b| logits[a].total_cmp(&logits[b])).unwrap_or(0);
    (best, logits.iter().map(|logit| (logit - logits[best]).exp()).sum::<f32>().recip())
}
