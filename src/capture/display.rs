//! Takes pixels from the display.

use std::env;

use image::{DynamicImage, RgbaImage, imageops};
use xcap::{Monitor, Window, XCapError};

use super::Target;
use crate::{Error, ErrorKind, Picture, evidence::Rect};

const USES_X11: bool = cfg!(all(unix, not(target_os = "macos")));

/// The area on the desktop, and its pixels. A window that is not there is [`ErrorKind::NotFound`].
pub(super) fn grab(target: &Target) -> Result<(Rect, Picture), Error> {
    check_access()?;
    let (area, pixels) = match target {
        Target::Window(name) => {
            let window = window(name)?;
            let area = || Ok(Rect::new(window.x()?, window.y()?, window.width()? as i32, window.height()? as i32));
            (area().map_err(failed)?, window.capture_image())
        }
        Target::Region(region) => {
            let monitors = monitors()?;
            let (monitor, bounds) =
                &monitors[holding(*region, &monitors.iter().map(|(_, bounds)| *bounds).collect::<Vec<_>>())?];
            (*region, part_of(monitor, Rect { x: region.x - bounds.x, y: region.y - bounds.y, ..*region }))
        }
        Target::MainMonitor => {
            let monitors = monitors()?;
            let (monitor, bounds) =
                monitors.iter().find(|(monitor, _)| monitor.is_primary().unwrap_or(false)).unwrap_or(&monitors[0]);
            (*bounds, monitor.capture_image())
        }
        Target::Monitor(name) => {
            let monitors = monitors()?;
            let names: Vec<String> = monitors.iter().map(|(monitor, _)| monitor.name().unwrap_or_default()).collect();
            let index = names.iter().zip(1..).position(|(own, number)| own == name || name.parse() == Ok(number));
            let unknown =
                || format!("there is no monitor {name:?}: give 1 to {}, or one of {}", names.len(), names.join(", "));
            let (monitor, bounds) =
                &monitors[index.ok_or_else(|| Error::new(ErrorKind::InvalidArgument, unknown()))?];
            (*bounds, monitor.capture_image())
        }
    };
    // The alpha that displays report is not transparency.
    let opaque = DynamicImage::from(pixels.map_err(failed)?).into_rgb8();
    Ok((area, Picture::from_image(opaque.into())?))
}

fn failed(cause: XCapError) -> Error {
    Error::new(ErrorKind::Capture, format!("the screen could not be captured: {cause}"))
}

fn check_access() -> Result<(), Error> {
    let refuse = |cause: &str| Err(Error::new(ErrorKind::Capture, format!("the screen cannot be captured: {cause}")));
    let variable = |name| env::var(name).unwrap_or_default().to_lowercase();
    // Wayland's portal takes the whole desktop, whatever was asked for, and passes it through a file.
    if USES_X11 && (variable("XDG_SESSION_TYPE") == "wayland" || variable("WAYLAND_DISPLAY").contains("wayland")) {
        return refuse("this is a Wayland session; log in to an X11 session, or take a screenshot and read its file");
    }
    if USES_X11 && variable("DISPLAY").is_empty() {
        return refuse("there is no display (DISPLAY is not set)");
    }
    // Without the permission, macOS gives the wallpaper and no error. xcap only tests for it, and the user is prompted,
    // and the app listed in the settings, only once it is asked for.
    #[cfg(target_os = "macos")]
    if !objc2_core_graphics::CGPreflightScreenCaptureAccess() && !objc2_core_graphics::CGRequestScreenCaptureAccess() {
        return refuse(
            "the macOS permission is missing; allow this app in System Settings > Privacy & Security > Screen Recording",
        );
    }
    Ok(())
}

/// At least one monitor, each with its box on the desktop.
fn monitors() -> Result<Vec<(Monitor, Rect)>, Error> {
    let with_bounds = |monitor: Monitor| {
        // On X11, xcap divides a monitor's box by the font scale, but not the boxes of windows and captures.
        let scale = if USES_X11 { monitor.scale_factor()? } else { 1.0 };
        let edges = [monitor.x()?, monitor.y()?, monitor.width()? as i32, monitor.height()? as i32];
        let [x, y, width, height] = edges.map(|length| (length as f32 * scale).ceil() as i32);
        Ok((monitor, Rect::new(x, y, width, height)))
    };
    let no_display = |cause: String| Error::new(ErrorKind::Capture, format!("there is no display to capture: {cause}"));
    match Monitor::all().map_err(|cause| no_display(cause.to_string()))? {
        monitors if monitors.is_empty() => Err(no_display("no monitor is connected".into())),
        monitors => monitors.into_iter().map(with_bounds).collect::<Result<_, _>>().map_err(failed),
    }
}

/// The index of the monitor that holds all of `region`.
fn holding(region: Rect, monitors: &[Rect]) -> Result<usize, Error> {
    monitors.iter().position(|bounds| !region.is_empty() && bounds.contains(region)).ok_or_else(|| {
        let boxes = monitors.iter().map(Rect::to_string).collect::<Vec<_>>().join(" or ");
        Error::new(ErrorKind::InvalidArgument, format!("{region} is not on one monitor: give a box inside {boxes}"))
    })
}

fn part_of(monitor: &Monitor, part: Rect) -> Result<RgbaImage, XCapError> {
    let [x, y, width, height] = [part.x, part.y, part.width, part.height].map(|length| length as u32);
    match monitor.capture_region(x, y, width, height) {
        // xcap tests the region against the box that it scaled down.
        Err(XCapError::InvalidCaptureRegion(_)) if USES_X11 => {
            Ok(imageops::crop_imm(&monitor.capture_image()?, x, y, width, height).to_image())
        }
        captured => captured,
    }
}

/// Older X11 programs, such as xterm, give their title in Latin-1 alone, which xcap does not ask for.
#[cfg(target_os = "linux")]
fn latin_title(id: u32) -> Option<String> {
    use xcb::{XidNew, x};
    let (connection, _) = xcb::Connection::connect(None).ok()?;
    let request = x::GetProperty {
        delete: false,
        window: x::Window::new(id),
        property: x::ATOM_WM_NAME,
        r#type: x::ATOM_STRING,
        long_offset: 0,
        long_length: 256,
    };
    let reply = connection.wait_for_reply(connection.send_request(&request)).ok()?;
    (reply.format() == 8).then(|| reply.value::<u8>().iter().map(|&byte| char::from(byte)).collect())
}

/// The messages name no titles, which would tell of windows that were not asked for.
fn window(name: &str) -> Result<Window, Error> {
    monitors()?;
    let wanted = name.to_lowercase();
    let title = |window: &Window| {
        let title = window.title().ok().filter(|title| !title.is_empty());
        #[cfg(target_os = "linux")]
        let title = title.or_else(|| latin_title(window.id().ok()?));
        title.unwrap_or_default().to_lowercase()
    };
    // An X11 desktop has no list of windows until its window manager has started.
    let mut windows = Window::all().or_else(|cause| if USES_X11 { Ok(Vec::new()) } else { Err(failed(cause)) })?;
    windows.retain(|window| {
        let is_named =
            title(window).contains(&wanted) || window.app_name().is_ok_and(|app| app.to_lowercase().contains(&wanted));
        is_named && !window.is_minimized().unwrap_or(false)
    });
    if windows.iter().any(|window| title(window) == wanted) {
        windows.retain(|window| title(window) == wanted);
    }
    match windows.len() {
        0 => Err(Error::new(
            ErrorKind::NotFound,
            format!("no window on the screen has {name:?} in its title or program name"),
        )),
        1 => Ok(windows.remove(0)),
        count => Err(Error::new(
            ErrorKind::InvalidArgument,
            format!("{count} windows match {name:?}: give more of the title"),
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_region_may_lie_left_of_the_main_monitor_but_not_across_two() {
        let monitors = [Rect::new(0, 0, 1920, 1080), Rect::new(-1280, -200, 1280, 1024)];
        assert_eq!(holding(Rect::new(-500, -100, 400, 300), &monitors).unwrap(), 1);
        let error = holding(Rect::new(-10, 0, 20, 20), &monitors).unwrap_err().to_string();
        assert!(error.ends_with("inside 0,0,1920,1080 or -1280,-200,1280,1024"), "{error}");
    }
}
