"""Writes a SmolLM2 model from Hugging Face as an 8-bit GGUF file, for llama.cpp.

pip install huggingface_hub gguf safetensors ml_dtypes
python to-gguf.py HuggingFaceTB/SmolLM2-360M-Instruct model.gguf
"""

import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401 - registers bfloat16 with NumPy
from huggingface_hub import snapshot_download
from safetensors import safe_open

repository, output_path = sys.argv[1:]
model_directory = Path(snapshot_download(repository, allow_patterns=["*.json", "*.txt", "model.safetensors"]))
config = json.loads((model_directory / "config.json").read_text())
heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}

writer = gguf.GGUFWriter(output_path, "llama")
writer.add_name(repository)
writer.add_block_count(config["num_hidden_layers"])
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_head_count(heads["q_proj"])
writer.add_head_count_kv(heads["k_proj"])
writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
writer.add_rope_freq_base(config["rope_theta"])

tokenizer = json.loads((model_directory / "tokenizer.json").read_text())
vocabulary = tokenizer["model"]["vocab"]
tokens = sorted(vocabulary, key=vocabulary.get)
special = {token["content"] for token in tokenizer["added_tokens"]}
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("smollm")
writer.add_token_list(tokens)
writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
gguf.SpecialVocab(model_directory, load_merges=True).add_to_gguf(writer)

names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
with safe_open(model_directory / "model.safetensors", "np") as weights:
    for key in weights.keys():
        tensor = weights.get_tensor(key).astype("float32")
        if count := heads.get(key.split(".")[-2]):
            # llama.cpp rotates adjacent pairs, where transformers rotates a head's two halves.
            tensor = tensor.reshape(count, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
        kind = gguf.GGMLQuantizationType.Q8_0 if tensor.ndim == 2 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(names.get_name(key, try_suffixes=(".weight",)), gguf.quantize(tensor, kind), raw_dtype=kind)

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
