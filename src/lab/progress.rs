use indicatif::{ProgressBar, ProgressStyle};

/// A bar on standard error, or a counter where the total is not known.
pub fn bar(label: &str, total: Option<u64>) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => (ProgressBar::new(total), "{prefix} [{bar:30}] {human_pos}/{human_len} {eta} {msg}"),
        None => (ProgressBar::no_length(), "{prefix} {human_pos} {elapsed} {msg}"),
    };
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    bar.with_style(style.progress_chars("=> ")).with_prefix(label.to_owned())
}

/// Prints above the bar, and also where no bar is drawn, as in a log file.
pub fn report(bar: &ProgressBar, line: &str) {
    bar.suspend(|| eprintln!("{line}"));
}
