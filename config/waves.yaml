# Does a wave defeat the network, or only its training on inputs that are not centred? docs/findings.md reports on it.

results: results/waves
studies: [margin]

margin:
  run: [wave3, wave50]
  network: {width_exponent: 0.37265}  # the paper's 2/(γ+2) at γ = 3.367, for every γ
  variants:
    paper: {}
    centred: {network: {standardise: jointly}}
    thorough: {protocol: thorough}
  problems:
    wave3: &wave
      kind: horizon
      boundary: wave
      dim: 3
      gammas: [2.278, 3.367, 5.0]
      sizes: [499, 1967, 8192, 28038]
      seeds: 4
      test_size: 10000
    wave50: {<<: *wave, dim: 50}
