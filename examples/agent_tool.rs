//! An agent that gives a model without sight the tools for images.
//!
//! ```sh
//! cargo run --release --example agent_tool
//! cargo run --release --example agent_tool -- read_image '{"file_path": "screenshot.png"}'
//! ```

use std::error::Error;

use image_evidence::tools::{Settings, Toolbox};

fn main() -> Result<(), Box<dyn Error>> {
    // The agent builds this once, and shares it between all its calls and threads.
    let toolbox = Toolbox::new(Settings::default())?;
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        // What goes into the request to the model.
        [] => println!("{}", serde_json::to_string_pretty(&toolbox.definitions())?),
        // What goes back when it calls a tool. It can mend its call from an error's message.
        [name, arguments] => match toolbox.call(name, serde_json::from_str(arguments)?) {
            Ok(result) => println!("{result}"),
            Err(error) => println!("Error: {error}"),
        },
        _ => return Err("usage: agent_tool [TOOL ARGUMENTS]".into()),
    }
    Ok(())
}
