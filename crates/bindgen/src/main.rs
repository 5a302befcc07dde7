//! Writes the JavaScript module and its types for a compiled module. The arguments are that file and a folder.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, compiled, folder] = &Vec::from_iter(std::env::args_os())[..] else {
        return Err("give the compiled module and a folder".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(compiled).out_name("tilepdb").web(true)?.typescript(true);
    Ok(bindgen.omit_default_module_path(false).remove_name_section(true).generate(folder)?)
}
