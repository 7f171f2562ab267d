use candle_core::Device;

#[cfg(test)]
thread_local! {
    static AS_ON_A_GPU: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// Whether a network on this device uses our own kernels. Elsewhere it is built from candle's operations.
pub fn has_own_kernels(device: &Device) -> bool {
    #[cfg(test)]
    if AS_ON_A_GPU.get() {
        return false;
    }
    device.is_cpu()
}

/// The results of our own kernels, and of the code that a GPU runs.
#[cfg(test)]
pub fn both_ways<T>(run: impl Fn() -> T) -> [T; 2] {
    let results = [false, true].map(|as_on_a_gpu| {
        AS_ON_A_GPU.set(as_on_a_gpu);
        run()
    });
    AS_ON_A_GPU.set(false);
    results
}
