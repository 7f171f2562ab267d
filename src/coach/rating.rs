use crate::{
    chess::{Warning, rating::RatingScale},
    nets::human::RATINGS,
};

/// A club player's, where a request gives none.
pub const DEFAULT: u16 = 1_500;

/// A rating from a request, on Lichess's rapid scale and within the range that `human` knows.
pub fn on_model_scale(rating: i64, scale: Option<RatingScale>, warnings: &mut Vec<Warning>) -> u16 {
    clamp(scale.unwrap_or_default().to_lichess_rapid(rating), warnings)
}

/// Moves a rating into the range that `human` knows, with a warning if it had to.
pub fn clamp(rating: i64, warnings: &mut Vec<Warning>) -> u16 {
    let (least, most) = (*RATINGS.start(), *RATINGS.end());
    let used = rating.clamp(least.into(), most.into()) as u16;
    if i64::from(used) != rating {
        warnings.push(Warning::new(
            "rating_clamped",
            format!("the rating {rating} is outside {least} to {most} and was taken as {used}"),
        ));
    }
    used
}
